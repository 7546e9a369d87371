const { Worker } = require('worker_threads');
new Worker('setInterval(() => {}, 10)', { eval: true }).unref();
const spinner = new Worker('require("worker_threads").parentPort.postMessage(0); for (;;);', { eval: true });
spinner.on('message', () => setTimeout(() => spinner.terminate(), 20));
spinner.on('exit', (code) => console.log('spinner', code));
process.on('exit', (code) => console.log('exit', code));
