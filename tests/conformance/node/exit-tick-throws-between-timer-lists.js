// When a tick throws after a timer list, Node 10 drains again before the next list. Today's Node runs a timer first.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() <= end);
}
process.on('uncaughtException', (error) => console.log('caught', error.message));
setTimeout(() => {
  process.nextTick(() => {
    throw new Error('from a tick');
  });
  process.nextTick(() => console.log('next tick'));
}, 1);
setTimeout(() => console.log('next list'), 2);
spin(30);
