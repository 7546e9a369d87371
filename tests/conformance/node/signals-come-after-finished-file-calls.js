// In one poll phase, a signal's listeners run after the callbacks of the pool, even if the signal came first.
const fs = require('fs');

process.on('SIGUSR2', () => console.log('signal'));
setImmediate(() => {
  process.kill(process.pid, 'SIGUSR2');
  fs.stat('.', () => console.log('stat'));
  for (const end = Date.now() + 50; Date.now() < end; );
});
