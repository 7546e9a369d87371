// A worker's second line waits for its own loop, so `terminate` can come first.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  const worker = new Worker(__filename).on('message', () => worker.terminate());
} else {
  console.log('first');
  console.log('second');
  parentPort.postMessage('done');
}
