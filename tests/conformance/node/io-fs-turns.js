// How many turns each call takes. Every turn waits long enough for the pool to answer.
const fs = require('fs');
const os = require('os');
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
const dir = fs.mkdtempSync(`${os.tmpdir()}/turns-`);
const [file, out] = [`${dir}/file`, `${dir}/out`];
fs.writeFileSync(file, 'hello');
const promised = (start) => (done) => start().then(() => done(), done);
const calls = {
  stat: (done) => fs.stat(file, done),
  readFile: (done) => fs.readFile(file, done),
  'readFile of nothing': (done) => fs.readFile(`${dir}/absent`, done),
  'readFile of a folder': (done) => fs.readFile(dir, done),
  writeFile: (done) => fs.writeFile(out, 'x', done),
  truncate: (done) => fs.truncate(out, 0, done),
  'promises.readFile': promised(() => fs.promises.readFile(file)),
  'promises.writeFile': promised(() => fs.promises.writeFile(out, 'x')),
  'a read stream': (done) => fs.createReadStream(file).resume().on('close', done),
  'a write stream': (done) => fs.createWriteStream(out).on('close', done).end('x'),
};
const names = Object.keys(calls);
setImmediate(function next() {
  const name = names.shift();
  if (!name) return [file, out].forEach((path) => fs.unlinkSync(path)), fs.rmdirSync(dir);
  let turns = 1;
  let isDone = false;
  calls[name]((error) => {
    isDone = true;
    console.log(name, turns, error ? error.code : '');
    setImmediate(next);
  });
  (function turn() {
    Promise.resolve().then().then().then(() => spin(40));
    setImmediate(() => isDone || (turns++, turn()));
  })();
});
