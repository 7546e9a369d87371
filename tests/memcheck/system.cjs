// The calls into the operating system. The process ends by a signal that it sends to itself.
const assert = require('assert');
const { fork } = require('child_process');

if (process.send) {
  process.send('hello', () => process.disconnect());
} else {
  require('os').networkInterfaces();
  process.cpuUsage();
  process.kill(process.ppid, 0);
  fork(__filename, { detached: true }).on('exit', (code) => {
    assert.equal(code, 0);
    process.kill(process.pid, 'SIGTERM');
  });
}
