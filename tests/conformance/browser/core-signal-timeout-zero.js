// AbortSignal.timeout(0) and a postTask without delay queue at once.
setTimeout(() => console.log('timer A'));
const signal = AbortSignal.timeout(0);
for (const n of [1, 2]) signal.addEventListener('abort', () => { console.log('abort', n, signal.reason.message); queueMicrotask(() => console.log('microtask')); });
setTimeout(() => console.log('timer B'));
