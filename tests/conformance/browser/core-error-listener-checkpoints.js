// Listeners of an uncaught error run while the thrower still counts as on the stack, so microtasks wait for them all.
for (const name of ['A', 'B']) {
  addEventListener('error', (event) => {
    event.preventDefault();
    console.log('listener', name, event.message);
    queueMicrotask(() => console.log('microtask of', name));
  });
}
setTimeout(() => {
  queueMicrotask(() => console.log('microtask of the timer'));
  throw new Error('timer');
});
addEventListener('message', () => {
  queueMicrotask(() => console.log('microtask of the message'));
  throw 'message';
});
addEventListener('message', () => console.log('next message listener'));
postMessage(0, '*');
setTimeout('queueMicrotask(() => console.log("microtask of the string")); throw { plain: true };');
queueMicrotask(() => console.log('microtask of the script'));
throw new TypeError('script');
