// Both calls can empty the file before either writes.
const fs = require('fs');
const folder = fs.mkdtempSync(require('os').tmpdir() + '/race-');
const file = folder + '/data';
fs.writeFile(file, 'long', () => {});
fs.writeFile(file, '1', () => {});
process.on('exit', () => {
  console.log(fs.readFileSync(file, 'utf8'));
  fs.unlinkSync(file);
  fs.rmdirSync(folder);
});
