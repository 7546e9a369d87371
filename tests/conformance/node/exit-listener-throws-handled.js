// A handled throw from an exit listener undoes process.exit(). The loop ends by itself, and no promise runs after it.
process.on('uncaughtException', (error) => console.log('caught', error.message));
let calls = 0;
process.on('exit', (code) => {
  console.log('exit', code);
  if (++calls === 2) Promise.resolve().then(() => console.log('promise'));
  throw new Error(`throw ${calls}`);
});
process.exit(4);
