const { Readable } = require('stream');
const watch = (name, stream) => {
  for (const event of ['resume', 'pause', 'drain', 'prefinish', 'finish', 'end', 'unpipe', 'close']) {
    stream.on(event, () => console.log(name, event));
  }
  return stream.on('error', (error) => console.log(name, 'error', error.code || error.message));
};
const countTicks = (n = 1) => n <= 6 && process.nextTick(() => countTicks(n + 1, console.log('tick', n)));
const chunks = ['ab', 'cde', 'f', null];
const source = watch('source', new Readable({
  highWaterMark: 4,
  read() { console.log('read'); console.log('pushed', this.push(chunks.shift())); },
}));
countTicks();
source.once('readable', () => {
  console.log('first', String(source.read(1)), 'then', String(source.read()));
  source.unshift(Buffer.from('<'));
  source.on('data', (chunk) => {
    console.log('data', String(chunk));
    source.pause();
    setImmediate(() => source.resume());
  });
});
