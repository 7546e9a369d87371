const fs = require('fs');
const { MessageChannel } = require('worker_threads');

fs.stat('.', () => {
  console.log('file callback');

  // Asked for in the opposite order to that in which they run.
  setTimeout(() => console.log('timeout'), 0);
  const { port1 } = new MessageChannel();
  port1.on('close', () => console.log('port closed')).close();
  setImmediate(() => console.log('immediate'));
  Promise.resolve().then(() => console.log('promise'));
  process.nextTick(() => console.log('tick'));
});

console.log('script');
