// A message event with one listener looks the same as any other: during dispatch, afterwards, and when fired again.
const { port1, port2 } = new MessageChannel();
const other = new EventTarget();
const nameOf = (target) => (target === port2 ? 'port' : target === other ? 'other' : target);

function show(when, event) {
  const { type, data, eventPhase, isTrusted, target, currentTarget } = event;
  const path = event.composedPath().map(nameOf).join();
  console.log(when, type, data, eventPhase, isTrusted, nameOf(target), nameOf(currentTarget), `[${path}]`);
}

let first;
port2.onmessage = (event) => {
  event.initEvent('ignored');
  show('during', event);
  console.log(window.event === event, event instanceof MessageEvent, event.ports.length, `'${event.origin}'`);
  try {
    other.dispatchEvent(event);
  } catch (error) {
    console.log(error.name);
  }
  if (first === undefined) {
    first = event;
    return;
  }
  show('earlier', first);
  first.initEvent('again');
  other.addEventListener('again', (again) => show('again', again));
  other.dispatchEvent(first);
  show('at last', first);
};
port1.postMessage(1);
port1.postMessage(2);
