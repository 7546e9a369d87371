const { Worker } = require('worker_threads');
const code = `
  const { parentPort, threadId, isMainThread } = require('worker_threads');
  process.on('exit', (code) => parentPort.postMessage('leaving with ' + code));
  parentPort.once('message', (text) => {
    parentPort.postMessage([text, threadId, isMainThread, process.argv.slice(1), process.env.COLOUR]);
    process.exit(3);
  });
`;
const worker = new Worker(code, { eval: true, argv: [1], env: { COLOUR: 'red' } });
worker.postMessage('hello');
worker.on('message', (message) => console.log(message));
worker.on('exit', async (code) => {
  console.log('exit', code, worker.threadId, await worker.terminate());
  new Worker('./assets/absent.js').on('error', (error) => console.log(error.code)).on('exit', console.log);
});
try {
  new Worker('assets/own-loop.js');
} catch (error) {
  console.log(error.code);
}
