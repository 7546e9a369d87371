// Rejections are collected at the checkpoint after each listener.
onunhandledrejection = (event) => { event.preventDefault(); console.log('unhandled', event.reason); };
addEventListener('message', () => { Promise.reject('first'); });
addEventListener('message', () => { setTimeout(() => console.log('timer')); Promise.reject('second'); });
postMessage(0, '*');
