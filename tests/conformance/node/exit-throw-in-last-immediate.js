// Today's Node starts on the next batch of immediates in the same check phase.
function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() < end);
}
process.on('uncaughtException', (error) => console.log('caught', error.message));
setImmediate(() => {
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('next immediate'));
  setTimeout(() => console.log('timer'), 1);
  spin(30);
  throw new Error('from an immediate');
});
