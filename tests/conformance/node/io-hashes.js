const crypto = require('crypto');
for (const name of ['md5', 'sha1', 'sha224', 'SHA256', 'sha384', 'sha512']) {
  console.log(crypto.createHash(name).update('é').update(Buffer.from('b')).update('63', 'hex').digest('base64'));
  console.log(crypto.createHmac(name, 'k'.repeat(200)).update('text').digest('hex'));
  console.log(crypto.pbkdf2Sync('pass', Buffer.from('salt'), 3, 70, name).toString('hex'));
}
const codeOf = (call) => {
  try {
    call();
  } catch (error) {
    return error.code;
  }
};
const used = crypto.createHash('md5');
console.log('digest', Buffer.isBuffer(used.digest()), codeOf(() => used.digest()));
console.log(codeOf(() => crypto.pbkdf2Sync('a', 'b', 1, 1, 'zz')), codeOf(() => crypto.createHash('md5').update(1)));
console.log(crypto.randomBytes(5).length, crypto.timingSafeEqual(Buffer.from('a'), Buffer.from('b')));
crypto.randomBytes(3, (error, bytes) => console.log(error, Buffer.isBuffer(bytes), bytes.length));
