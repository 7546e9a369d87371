// Events, signals and cloning refuse bad arguments with Node's codes, and a crowded target warns once.
const { setMaxListeners } = require('events');
const target = new EventTarget();
const mistakes = [
  () => new Event(),
  () => target.addEventListener('a'),
  () => target.addEventListener('a', 1),
  () => target.dispatchEvent({}),
  () => new AbortSignal(),
  () => AbortSignal.timeout(-1),
  () => AbortSignal.timeout('1'),
  () => AbortSignal.any([1]),
  () => structuredClone(),
];
for (const mistake of mistakes) {
  try {
    mistake();
  } catch ({ name, code }) {
    console.log(name, code);
  }
}

process.on('warning', ({ name, message, count }) => console.log(name, message, count));
const [strict, { signal }] = [new EventTarget(), new AbortController()];
setMaxListeners(2, strict);
for (let i = 0; i < 12; i++) for (const each of [target, strict, signal]) each.addEventListener('a', () => {});
console.log(navigator.userAgent.startsWith('Node.js/'), navigator.hardwareConcurrency > 0);
