// A request's options are checked, and decide whether it is sent and what its response shows.
const FILE = 'assets/hello.txt';
const SHA256 = 'sha256-LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ=';
const requests = {
  'unknown mode': [FILE, { mode: 'any' }],
  'unknown cache': [FILE, { cache: 'none' }],
  'unknown credentials': [FILE, { credentials: true }],
  'unknown redirect': [FILE, { redirect: 'never' }],
  'unknown referrer policy': [FILE, { referrerPolicy: 'none' }],
  navigate: [FILE, { mode: 'navigate' }],
  'no-cors PUT': [FILE, { mode: 'no-cors', method: 'PUT' }],
  'no-cors at home': [FILE, { mode: 'no-cors' }],
  'same-origin at home': [FILE, { mode: 'same-origin' }],
  'same-origin data': ['data:,text', { mode: 'same-origin' }],
  'only-if-cached with cors': [FILE, { cache: 'only-if-cached' }],
  'a password': [`http://a:b@${location.host}/${FILE}`],
  'right hash': [FILE, { integrity: SHA256 }],
  'right hash for URLs': [FILE, { integrity: SHA256.replace('+', '-').replace('=', '?option') }],
  'wrong hash': [FILE, { integrity: 'sha256-AAAA' }],
  'one right hash': [FILE, { integrity: `sha256-AAAA ${SHA256}` }],
  'a stronger wrong hash': [FILE, { integrity: `${SHA256} sha512-AAAA` }],
  'unknown hash': [FILE, { integrity: 'md5-AAAA' }],
  'small keepalive': [FILE, { method: 'POST', keepalive: true, body: 'x'.repeat(65536) }],
  'large keepalive': [FILE, { method: 'POST', keepalive: true, body: 'x'.repeat(65537) }],
  HEAD: [FILE, { method: 'HEAD' }],
};
(async () => {
  for (const [name, request] of Object.entries(requests)) {
    try {
      const response = await fetch(...request);
      console.log(`${name}: ${response.type} ${response.status} "${await response.text()}"`);
    } catch (error) {
      console.log(`${name}: ${error}`.replace(location.host, 'host'));
    }
  }
})();
