// Node 10 stops an interval that throws.
let beats = 0;
process.on('uncaughtException', (error) => console.log('caught', error.message));
process.on('exit', () => console.log('beats', beats));
const pulse = setInterval(() => {
  if (++beats === 3) clearInterval(pulse);
  throw new Error(`beat ${beats}`);
}, 1);
