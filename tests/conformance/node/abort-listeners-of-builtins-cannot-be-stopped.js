// stopImmediatePropagation() keeps an abort from a script's later listeners, but not from Node's own.
const events = require('events');
const timers = require('timers/promises');
const controller = new AbortController();
const { signal } = controller;

signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
signal.addEventListener('abort', () => console.log('a plain listener'));
events.addAbortListener(signal, () => console.log('addAbortListener'));
const waits = [
  timers.setTimeout(5000, 0, { signal }),
  timers.setImmediate(0, { signal }),
  timers.setInterval(5000, 0, { signal }).next(),
  events.once(new events(), 'never', { signal }),
  require('util').aborted(signal, controller),
];
controller.abort();
Promise.allSettled(waits).then((results) => console.log(results.map(({ status, reason }) => reason?.code ?? status)));
