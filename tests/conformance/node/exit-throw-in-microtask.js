process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', origin));
process.on('uncaughtException', (error, origin) => console.log('caught', error.code ?? error.message, origin));
queueMicrotask(() => {
  process.nextTick(() => console.log('tick'));
  throw new Error('from a microtask');
});
queueMicrotask(() => console.log('next microtask'));
Promise.reject(42);
setImmediate(() => console.log('immediate'));
