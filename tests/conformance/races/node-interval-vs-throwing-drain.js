// Node 10 tries a timer list again when its drain throws. An interval runs in that try if a millisecond has turned.
process.on('uncaughtException', (error) => console.log('caught', error.message));
process.on('unhandledRejection', (error) => {
  throw error;
});
let beats = 0;
const interval = setInterval(() => {
  console.log('beat');
  if (++beats === 2) return clearInterval(interval);
  Promise.reject(new Error('lost'));
  setImmediate(() => console.log('immediate'));
}, 1);
