// Which callbacks carry the timers' nesting level.
const deep = (then, n = 8) => setTimeout(n ? () => deep(then, n - 1) : then);
const probe = (label) => new Promise((resolve) => {
  let overtaken = false;
  setTimeout(() => { console.log(label, overtaken); resolve(); });
  scheduler.postTask(() => { overtaken = true; });
});
const via = (label, hop) => new Promise((resolve) => deep(() => hop(() => resolve(probe(label)))));
(async () => {
  await via('microtask', queueMicrotask);
  await via('postTask', (f) => scheduler.postTask(f));
  await via('yield', (f) => scheduler.yield().then(f));
  await via('signal timeout', (f) => { AbortSignal.timeout(0).onabort = f; });
  await via('long timer', (f) => setTimeout(f, 10));
  await scheduler.yield();
  let n = 0;
  const id = setInterval(() => {
    const tick = ++n;
    if (tick === 6) clearInterval(id);
    probe('in tick ' + tick);
    scheduler.postTask(() => console.log('task of tick', tick, 'sees', n));
  });
})();
