const { Readable, Transform, Writable, finished, pipeline } = require('stream');
const watch = (name, stream) => {
  for (const event of ['resume', 'pause', 'drain', 'prefinish', 'finish', 'end', 'unpipe', 'close']) {
    stream.on(event, () => console.log(name, event));
  }
  return stream.on('error', (error) => console.log(name, 'error', error.code || error.message));
};
const countTicks = (n = 1) => n <= 6 && process.nextTick(() => countTicks(n + 1, console.log('tick', n)));
function run(words, then) {
  const source = watch('source', new Readable({ objectMode: true, read() { this.push(words.shift() || null); } }));
  const upper = watch('upper', new Transform({
    objectMode: true,
    transform: (word, encoding, done) => (word === 'bad' ? done(new Error(word)) : done(null, word.toUpperCase())),
    flush: (done) => done(null, 'FLUSHED'),
  }));
  const sink = watch('sink', new Writable({
    objectMode: true,
    highWaterMark: 2,
    write: (word, encoding, done) => (console.log('write', word), setImmediate(done)),
  }));
  countTicks();
  finished(upper, (error) => console.log('upper is over', error && error.message));
  pipeline(source, upper, sink, (error) => (console.log('pipeline', error && error.message), setImmediate(then)));
}
run(['a', 'b', 'c'], () => run(['a', 'bad', 'c'], () => console.log('done')));
