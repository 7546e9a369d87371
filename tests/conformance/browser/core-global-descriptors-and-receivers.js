// The global's operations and interfaces are plain properties from the start, and refuse another object as `this`.
const show = (descriptor) => Object.entries(descriptor).map(([key, part]) => `${key}:${part === !!part ? part : typeof part}`);
console.log(`${show(Object.getOwnPropertyDescriptor(window, 'setInterval'))}`);
console.log(`${show(Reflect.getOwnPropertyDescriptor(window, 'IdleDeadline'))}`);
const all = Object.getOwnPropertyDescriptors(window);
for (const name of ['queueMicrotask', 'TaskSignal', 'onanimationend']) console.log(name, `${show(all[name])}`);
console.log(Object.getOwnPropertyDescriptor.length, Object.getOwnPropertyDescriptor(window, 'nothing'));

const timers = { setTimeout, clearInterval, requestAnimationFrame, cancelIdleCallback };
for (const name in timers) {
  try {
    timers[name](() => console.log('never'));
  } catch (error) {
    console.log(name, `${error}`);
  }
}
try {
  setTimeout();
} catch (error) {
  console.log(error.name);
}

onerror = (message, file) => !console.log('a string timer is in the page:', file === location.href);
setTimeout('{');
