// Code 13 is set after beforeExit and before exit, so settling the promise from an exit listener comes too late.
const { promise, resolve } = Promise.withResolvers();
process.on('beforeExit', (code) => console.log('beforeExit', code, process.exitCode));
process.on('exit', (code) => resolve(console.log('exit', code, process.exitCode)));
await promise;
console.log('resumed');
