// A handler keeps its place among the listeners until it is set to null, and false cancels.
const { port1 } = new MessageChannel();
const ping = () => console.log('not cancelled:', port1.dispatchEvent(new Event('message', { cancelable: true })));
port1.onmessage = () => console.log('replaced');
port1.addEventListener('message', (event) => { console.log('passive'); event.preventDefault(); }, { passive: true });
port1.addEventListener('message', (event) => console.log('capturing', event.eventPhase), { capture: true, once: true });
port1.onmessage = function () { console.log('handler', this === port1); };
ping();
port1.onmessage = 'not an object';
console.log(port1.onmessage);
port1.onmessage = () => { console.log('handler, now last'); return false; };
ping();
const event = new MessageEvent('message', { data: 0, ports: [port1] });
console.log(event.data, event.ports[0] === port1, event.source, new ErrorEvent('error').error, String(event));
port1.addEventListener('again', (again) => {
  try { port1.dispatchEvent(again); } catch (error) { console.log(error.name, error.code); }
});
port1.dispatchEvent(new Event('again'));
