const { Worker, isMainThread, parentPort } = require('worker_threads');
if (isMainThread) {
  new Worker(__filename).on('message', (word) => console.log(word));
  setTimeout(() => console.log('timeout'), 8);
} else {
  parentPort.postMessage('first');
  parentPort.postMessage('second');
}
