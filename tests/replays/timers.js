setTimeout(() => {
  console.log('timeout');
  setImmediate(() => console.log('immediate'));
}, 2);
const interval = setInterval(() => {
  console.log('interval');
  clearInterval(interval);
}, 3);
require('fs').stat('.', () => console.log('stat'));
