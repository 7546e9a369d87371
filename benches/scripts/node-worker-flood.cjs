// A worker posts small objects as fast as it can.
const { Worker, isMainThread, parentPort } = require('worker_threads');

const COUNT = 300_000;
if (isMainThread) {
  let sum = 0;
  new Worker(__filename).on('message', ({ index }) => (sum += index)).on('exit', () => console.log(sum));
} else {
  for (let index = 0; index < COUNT; index++) parentPort.postMessage({ index, text: 'hello' });
}
