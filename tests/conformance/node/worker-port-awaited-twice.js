// A listener that is added again in the drain after one message gets the next in the same turn.
const { once } = require('events');
const { port1, port2 } = new MessageChannel();
(async () => {
  console.log(...(await once(port1, 'message')));
  setImmediate(() => console.log('immediate'));
  console.log(...(await once(port1, 'message')));
})();
port2.postMessage('first');
port2.postMessage('second');
