// `import()` refuses a bare name at once. Otherwise it posts a task at the call, even for a loaded module, and answers
// only after the microtasks of the evaluation.
import('bare').catch(() => console.log('refused'));
Promise.resolve().then(() => console.log('microtask'));

import('./assets/ruler.mjs').then(() => {
  console.log('imported');
  const post = (text) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => console.log(text);
    port2.postMessage(0);
  };
  post('message before');
  import('./assets/ruler.mjs').then(() => console.log('imported again'));
  post('message after');
});
