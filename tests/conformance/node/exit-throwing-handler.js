process.on('exit', () => console.log('exit'));
process.on('uncaughtException', () => {
  console.log('handler');
  throw new Error('second');
});
throw new Error('first');
