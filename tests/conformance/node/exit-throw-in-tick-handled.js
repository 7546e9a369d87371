// The rest of the tick queue waits for the next drain.
process.on('uncaughtException', (error) => console.log('caught', error.message));
setImmediate(() => console.log('immediate'));
process.nextTick(() => { throw new Error('from a tick'); });
process.nextTick(() => console.log('second tick'));
Promise.resolve().then(() => console.log('promise'));
