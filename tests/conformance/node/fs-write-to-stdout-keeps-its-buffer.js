// `fs.write` to stdout reads its buffer when the job acts, like any other file call. The pool is kept busy until then.
const { pbkdf2 } = require('crypto');
const fs = require('fs');

for (let i = 0; i < 4; i++) pbkdf2('a', 'b', 2e4, 8, 'sha1', () => {});
const buffer = Buffer.from('old\n');
fs.write(1, buffer, (error, count) => console.log(error, count));
buffer.write('new');
