// Each mode of --unhandled-rejections, with and without a listener.
const { Worker, isMainThread, parentPort, workerData } = require('worker_threads');

async function main() {
  for (const mode of ['throw', 'strict', 'warn', 'warn-with-error-code', 'none']) {
    for (const listens of [false, true]) {
      const execArgv = [`--unhandled-rejections=${mode}`, '--no-warnings'];
      const worker = new Worker(__filename, { execArgv, workerData: listens });
      const heard = [];
      worker.on('message', (event) => heard.push(event));
      console.log(mode, listens, await new Promise((resolve) => worker.on('exit', resolve)), heard.join());
    }
  }
}

if (isMainThread) {
  main();
} else {
  const events = ['uncaughtException', 'warning', ...(workerData ? ['unhandledRejection'] : [])];
  for (const event of events) process.on(event, () => parentPort.postMessage(event));
  Promise.reject(new Error('no'));
}
