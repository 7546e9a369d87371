// The thrower is the last of its list, so its ticks run before the next list does.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
process.on('uncaughtException', (error) => console.log('caught', error.message));
setTimeout(() => {
  process.nextTick(() => console.log('tick of the thrower'));
  throw new Error('from a timer');
}, 1);
setTimeout(() => console.log('timer of the next list'), 20);
spin(50);
