// A server's handle closes with no callback, so what a handled exception left behind waits past the close phase.
process.on('uncaughtException', () => Promise.resolve().then(() => console.log('left behind')));
const server = require('net').createServer().listen(0, '127.0.0.1');
function closeAndThrow() {
  server.close(() => {
    setTimeout(() => console.log('timer'), 1);
    for (const end = Date.now() + 2; Date.now() <= end; );
    throw new Error('from a tick');
  });
}
setTimeout(() => setImmediate(closeAndThrow), 50);
