// Without its option, `worker.stdout` is piped to the parent's, and can be taken from there.
const { Worker, isMainThread } = require('node:worker_threads');
if (isMainThread) {
  const { stdout } = new Worker(__filename);
  stdout.unpipe(process.stdout);
  stdout.on('data', (chunk) => console.log(JSON.stringify(`${chunk}`))).resume();
  stdout.on('end', () => console.log('end'));
} else {
  console.log('one');
  process.stdout.write('74776f', 'hex');
  console.log(process.stdout.isTTY);
}
