const { Readable, Writable } = require('stream');
const { finished, pipeline } = require('stream/promises');
const watch = (name, stream) => {
  for (const event of ['resume', 'pause', 'drain', 'prefinish', 'finish', 'end', 'unpipe', 'close']) {
    stream.on(event, () => console.log(name, event));
  }
  return stream.on('error', (error) => console.log(name, 'error', error.code || error.message));
};
const countTicks = (n = 1) => n <= 6 && process.nextTick(() => countTicks(n + 1, console.log('tick', n)));
const countMicrotasks = () => [1, 2, 3, 4].reduce((chain, n) => chain.then(() => console.log('microtask', n)), Promise.resolve());
async function* count() {
  try {
    for (const n of [1, 2, 3]) yield n;
  } finally {
    console.log('generator closed');
  }
}
setImmediate(async () => {
  countTicks();
  countMicrotasks();
  for await (const item of watch('array', Readable.from(['a', 'b']))) console.log(item);
  const numbers = watch('numbers', Readable.from(count()));
  for await (const item of numbers) if (item === 2) break;
  await finished(numbers).catch((error) => console.log('cut short', error.name));
  const sum = async (source) => { let total = 0; for await (const n of source) total += n; return total; };
  console.log('sum', await pipeline(count, async function* (source) { for await (const n of source) yield n * 2; }, sum));
  const late = watch('late', new Writable({ construct: setImmediate, write: (chunk, encoding, done) => done(console.log(chunk)) }));
  await pipeline(['x', 'y'], late);
  console.log(await Readable.from('whole').toArray());
});
