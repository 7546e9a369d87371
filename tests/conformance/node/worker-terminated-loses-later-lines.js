// A worker's second line waits for its own loop, so a worker that is terminated before then loses it.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  const worker = new Worker(__filename).on('message', () => worker.terminate());
  worker.on('exit', (code) => console.log('exit', code));
} else {
  console.log('first');
  console.log('second');
  parentPort.postMessage('busy');
  for (;;);
}
