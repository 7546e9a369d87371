// Shared memory that outlives the engine that made it, and an engine that is freed with its tasks still waiting.
const assert = require('assert');
const { Worker, isMainThread, parentPort } = require('worker_threads');

if (isMainThread) {
  const worker = new Worker(__filename);
  worker.once('message', async (bytes) => {
    await worker.terminate();
    assert.equal(bytes[0], 7);
  });
} else {
  setTimeout(assert.fail, 1000);
  setImmediate(assert.fail);
  Promise.resolve().then(assert.fail);
  parentPort.postMessage(new Uint8Array(new SharedArrayBuffer(64)).fill(7));
  for (;;);
}
