const { Worker, isMainThread, workerData } = require('worker_threads');
if (isMainThread) {
  const cells = new Int32Array(new SharedArrayBuffer(8));
  console.log(Atomics.wait(cells, 1, 7), Atomics.wait(cells, 1, 0, 5), Atomics.notify(cells, 1));
  const worker = new Worker(__filename, { workerData: cells });
  setImmediate(() => worker.terminate().then((code) => console.log('terminated while it waits', code)));
  console.log(Atomics.wait(cells, 0, 0), cells[1]);
} else {
  workerData[1] = 42;
  while (Atomics.notify(workerData, 0) === 0) Atomics.wait(workerData, 1, 42, 1);
  Atomics.wait(workerData, 1, 42);
}
