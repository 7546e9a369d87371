// A read fills its buffer on another thread, before or after the script looks.
const fs = require('fs');
const buffer = Buffer.alloc(1);
console.log('reading');
fs.read(fs.openSync(__filename, 'r'), buffer, 0, 1, 0, () => {});
console.log(buffer[0]);
