const fs = require('fs');
const os = require('os');
const dir = fs.mkdtempSync(`${os.tmpdir()}/streams-`);
const file = `${dir}/file`;
function watch(stream) {
  for (const event of ['open', 'ready', 'drain', 'finish', 'end', 'close']) stream.on(event, () => console.log(' ', event));
  return stream.on('error', (error) => console.log('  error', error.code));
}
const scenes = {
  writing() {
    const stream = watch(fs.createWriteStream(file, { highWaterMark: 4 }));
    console.log(' ', stream.pending, stream.write('abc', () => console.log('  first')), stream.write('defg'));
    stream.once('drain', () => stream.end('hij', () => console.log('  ended', stream.bytesWritten)));
  },
  'a range': () => watch(fs.createReadStream(file, { start: 2, end: 6, highWaterMark: 3 })).on('data', (chunk) => console.log(`  ${chunk}`)),
  'writing in place': () => watch(fs.createWriteStream(file, { flags: 'r+', start: 1 })).end('XY'),
  piping: () => fs.createReadStream(file).pipe(watch(fs.createWriteStream(`${file}2`))),
  'destroyed on its first chunk'() {
    const stream = watch(fs.createReadStream(`${file}2`, { encoding: 'utf8', highWaterMark: 4 }));
    stream.on('data', (text) => (console.log(' ', text), stream.destroy()));
  },
  'no such file': () => watch(fs.createReadStream(`${dir}/absent`)).resume(),
  'a folder': () => watch(fs.createReadStream(dir)).resume(),
  'no such folder': () => watch(fs.createWriteStream(`${dir}/absent/x`)).end('x'),
};
const names = Object.keys(scenes);
process.on('beforeExit', () => {
  if (names.length === 0) return [file, `${file}2`].forEach((path) => fs.unlinkSync(path)), fs.rmdirSync(dir);
  console.log(names[0]);
  setImmediate(scenes[names.shift()]);
});
