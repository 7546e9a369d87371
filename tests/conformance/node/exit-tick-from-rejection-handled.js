// Node 10's drain ends with `rejectionHandled`, so that listener's tick waits for the next callback.
const lost = Promise.reject(new Error('lost'));
process.on('unhandledRejection', () => console.log('unhandledRejection'));
process.on('rejectionHandled', () => {
  console.log('rejectionHandled');
  process.nextTick(() => console.log('tick'));
});
process.once('beforeExit', () => {
  lost.catch(() => setImmediate(() => console.log('immediate')));
});
