// `online` comes before a worker's message, unless the worker has ended by the time that its parent polls.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  new Worker(__filename).on('online', () => console.log('online')).on('message', console.log);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
} else {
  parentPort.postMessage('message');
}
