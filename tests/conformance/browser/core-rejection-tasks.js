// Each checkpoint queues one task for its rejections, and a handler added before that task keeps a promise out of it.
let early;
for (const name of ['A', 'B']) {
  addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    console.log('unhandled', name, event.reason, event.cancelable, event.isTrusted);
    queueMicrotask(() => console.log('microtask of', name));
    if (name === 'B' && event.reason === 'one') {
      event.promise.catch(() => {});
      early.catch(() => {});
      setTimeout(() => console.log('timer from the listener'));
    }
  });
}
onrejectionhandled = (event) => console.log('handled', event.reason, event.cancelable);
Promise.reject('one');
early = Promise.reject('two');
const three = Promise.reject('three');
const four = Promise.reject('four');
setTimeout(() => four.catch(() => {}));
setTimeout(() => {
  setTimeout(() => console.log('timer before'));
  three.catch(() => {});
  setTimeout(() => console.log('timer after'));
  Promise.reject('five');
  queueMicrotask(() => setTimeout(() => console.log('timer from a microtask')));
}, 50);
