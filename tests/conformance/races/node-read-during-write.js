// writeFile empties its file before it writes, and a reader can come in between.
const fs = require('fs');
const folder = fs.mkdtempSync(require('os').tmpdir() + '/race-');
const file = folder + '/data';
fs.writeFileSync(file, 'old');
fs.writeFile(file, 'newer', () => {});
fs.readFile(file, 'utf8', (error, text) => console.log(JSON.stringify(text)));
process.on('exit', () => {
  fs.unlinkSync(file);
  fs.rmdirSync(folder);
});
