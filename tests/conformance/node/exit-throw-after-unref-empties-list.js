// On Node 10 the unreferenced timer takes over the running list's handle, and no drain follows the exception.
process.on('uncaughtException', (error) => console.log('caught', error.message));
setTimeout(() => {
  Promise.resolve().then(() => console.log('promise'));
  setTimeout(() => {}, 1).unref();
  throw new Error('first');
}, 1);
setTimeout(() => console.log('second'), 10);
const end = Date.now() + 30;
while (Date.now() < end);
clearTimeout(setTimeout(() => {}, 1000));
