// The window is an event target whose methods and handlers can be patched like any other's.
console.log(self === window, parent === window, top === window, opener, String(window), origin === location.origin);
console.log(window instanceof Window, window instanceof EventTarget, Object.hasOwn(window, 'addEventListener'));
const { addEventListener: original } = EventTarget.prototype;
EventTarget.prototype.addEventListener = function (type, ...rest) {
  console.log('patched', type);
  original.call(this, type, ...rest);
};
addEventListener('message', (e) => console.log('listener', e.data, event === e));
var onmessage = (e) => console.log('handler', e.data);
console.log(typeof Object.getOwnPropertyDescriptor(window, 'onmessage').set, typeof event);
postMessage('another origin', 'http://elsewhere.invalid');
postMessage('no origin');
postMessage('options', { targetOrigin: '/' });
postMessage('own origin', location.href);
for (const attempt of [() => setTimeout(), () => queueMicrotask(1), () => requestAnimationFrame(), () => new Window(),
  () => structuredClone(window), () => structuredClone(new Event('x')), () => performance.measure('x', 'none')]) {
  try { attempt(); } catch (error) { console.log(error.name); }
}
console.log(queueMicrotask.length, setTimeout.length);
const copy = structuredClone(new DOMException('gone', 'NotFoundError'));
console.log(copy instanceof DOMException, copy instanceof Error, copy.code, String(copy));
