// With every thread busy, even a stat waits for one of them.
const crypto = require('crypto');
const fs = require('fs');
function race(hashes, next) {
  const order = [];
  const note = (name) => order.push(name) > hashes && (console.log(`${hashes} hashes: ${order[0]} is first`), next());
  for (let i = 0; i < hashes; i++) crypto.pbkdf2('pass', 'salt', 60000, 16, 'sha256', () => note('a hash'));
  fs.stat(__filename, () => note('the stat'));
}
race(3, () => race(4, () => {}));
