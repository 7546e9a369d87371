const { Writable } = require('stream');
const watch = (name, stream) => {
  for (const event of ['resume', 'pause', 'drain', 'prefinish', 'finish', 'end', 'unpipe', 'close']) {
    stream.on(event, () => console.log(name, event));
  }
  return stream.on('error', (error) => console.log(name, 'error', error.code || error.message));
};
const countTicks = (n = 1) => n <= 6 && process.nextTick(() => countTicks(n + 1, console.log('tick', n)));
const sink = watch('sink', new Writable({
  highWaterMark: 3,
  write: (chunk, encoding, done) => (console.log('write', String(chunk)), String(chunk) === 'slow' ? setImmediate(done) : done()),
  writev: (writes, done) => (console.log('writev', writes.length), done()),
  final: (done) => (console.log('final'), done()),
}));
countTicks();
console.log(sink.write('a', () => console.log('a written')));
sink.cork();
console.log(sink.write('b'), sink.write('cd', () => console.log('cd written')), sink.writableLength);
sink.uncork();
setImmediate(() => {
  console.log(sink.write('slow'));
  sink.end('last', () => {
    console.log('end callback');
    const late = watch('late', new Writable({ write: (chunk, encoding, done) => done() }));
    late.end();
    late.write('more', (error) => console.log('refused', error.code));
  });
});
