// What runs first? Try it with --host node as well.
console.log('1: the script');

setTimeout(() => {
  console.log('5: a timer, which is a task of its own');
  queueMicrotask(() => console.log("6: that task's microtask"));
});
setTimeout(() => console.log('7: the next timer'));

Promise.resolve()
  .then(() => console.log('3: a microtask, once the script has ended'))
  .then(() => console.log('4: a microtask that a microtask queued'));

console.log('2: still the script');
