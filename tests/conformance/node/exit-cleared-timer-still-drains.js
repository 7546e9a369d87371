// Node 26 still wakes for a timer that was cleared, and that drains what an exception left behind.
const fs = require('fs');

process.on('uncaughtException', (error) => console.log('caught', error.message));
clearTimeout(setTimeout(() => {}, 1));
fs.stat('.', () => console.log('stat'));
const end = Date.now() + 30;
while (Date.now() < end);

process.nextTick(() => {
  throw new Error('tick');
});
Promise.resolve().then(() => console.log('promise'));
