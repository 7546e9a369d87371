// An unreferenced immediate does not stop poll from blocking.
setTimeout(() => {
  const start = Date.now();
  setImmediate(() => console.log('immediate waited', Date.now() - start >= 150)).unref();
  setTimeout(() => console.log('timer'), 200);
}, 50);
