// A timer that fired and was then cleared has no callback. Refreshed, it holds Node 26's loop, but not Node 10's.
const timer = setTimeout(() => {
  console.log('fired');
  setImmediate(() => {
    clearTimeout(timer);
    timer.refresh();
    setTimeout(() => console.log('unreferenced'), 50).unref();
  });
}, 200);
