// A worker prints through its parent's loop. After one write, the rest wait until its own loop hears from the parent.
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const flags = workerData ?? new Int32Array(new SharedArrayBuffer(8));
const [WRITTEN, HEARD] = [0, 1];
const raise = (flag) => (Atomics.store(flags, flag, 1), Atomics.notify(flags, flag));

if (isMainThread) {
  const worker = new Worker(__filename, { workerData: flags });
  worker.on('online', () => console.log('online')).on('exit', (code) => console.log('exit', code));
  worker.on('message', (message) => (console.log(message), raise(HEARD)));
  Atomics.wait(flags, WRITTEN, 0);
  console.log('the worker has posted and written');
} else {
  parentPort.postMessage('message');
  console.log('first line');
  console.log('second line');
  raise(WRITTEN);
  Atomics.wait(flags, HEARD, 0);
  process.on('exit', () => console.log('last line'));
  process.exit(2);
}
