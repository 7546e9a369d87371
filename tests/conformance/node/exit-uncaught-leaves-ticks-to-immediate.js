// Nothing drains between poll and check, so the next immediate runs before the ticks that a throw left behind.
process.on('uncaughtException', (error) => console.log('caught', error.message));
setTimeout(() => {
  require('fs').stat('.', () => {
    setImmediate(() => console.log('immediate'));
    process.nextTick(() => console.log('tick'));
    throw new Error('from poll');
  });
}, 100);
