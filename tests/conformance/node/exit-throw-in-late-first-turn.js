// When `beforeExit` starts the loop's first turn, V8 has no tasks left for poll, so no drain comes before check.
process.on('uncaughtException', (error) => {
  console.log('caught', error.message);
  Promise.resolve().then(() => console.log('promise'));
});
process.once('beforeExit', () => {
  setImmediate(() => console.log('immediate'));
  throw new Error('beforeExit');
});
