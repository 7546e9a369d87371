let beats = 0;
const keepAlive = setTimeout(() => console.log('too late'), 5000);
setInterval(() => {
  console.log('beat', ++beats);
  if (beats === 3) clearTimeout(keepAlive);
}, 20).unref();
process.on('exit', () => console.log('exit', beats));
