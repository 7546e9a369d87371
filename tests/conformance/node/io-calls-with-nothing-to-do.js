// A call that has nothing for the pool answers at once, on a tick or in a microtask: each in its own way.
const crypto = require('crypto');
const fs = require('fs');
const signal = AbortSignal.abort();

async function place(name, call) {
  await new Promise(setImmediate);
  const seen = [];
  await new Promise((resolve) => {
    const done = (error) => resolve(seen.push(`[${error?.code ?? 'done'}]`));
    call(done)?.then(done, done);
    seen.push('returned');
    process.nextTick(() => seen.push('tick'));
    Promise.resolve().then(() => seen.push('first')).then(() => seen.push('second'));
  });
  await new Promise(setImmediate);
  console.log(name, '->', ...seen);
}

(async () => {
  const handle = await fs.promises.open('/dev/null', 'r+');
  await place('aborted readFile', (done) => fs.readFile(__filename, { signal }, done));
  await place('aborted writeFile', (done) => fs.writeFile(handle.fd, 'a', { signal }, done));
  await place('aborted promise', () => fs.promises.readFile(__filename, { signal }));
  await place('open of a number', () => fs.promises.open(1));
  await place('writev of no buffers', (done) => fs.writev(handle.fd, [], done));
  await place('write of no text', (done) => fs.write(handle.fd, '', done));
  await place('handle.read of nothing', () => handle.read(Buffer.alloc(0)));
  await place('handle.write of nothing', () => handle.write(Buffer.alloc(0)));
  await place('realpath of the root', (done) => fs.realpath('/', done));
  await place('no random bytes', (done) => crypto.randomBytes(0, done));
  await place('randomFill', (done) => crypto.randomFill(Buffer.alloc(4), 1, done));
  await place('first randomInt', (done) => crypto.randomInt(5, done));
  await place('second randomInt', (done) => crypto.randomInt(5, done));
  await handle.close();
})();
