const { MessageChannel, receiveMessageOnPort } = require('worker_threads');
const { port1, port2 } = new MessageChannel();
const inner = new MessageChannel();
port1.postMessage('taken at once');
console.log(receiveMessageOnPort(port2), receiveMessageOnPort(port2), port2.hasRef());
port2.onmessage = (event) => console.log('handler', event.type, Object.keys(event.data), event.ports.length);
port2.once('message', ({ port }) => {
  port.on('message', (text) => console.log(text)).unref();
  setImmediate(() => setImmediate(() => port2.close()));
});
console.log(port2.hasRef(), port2.listenerCount('message'), port2 instanceof EventTarget);
inner.port2.postMessage('sent before the transfer');
port1.postMessage({ port: inner.port1 }, [inner.port1]);
try {
  port1.postMessage(() => {});
} catch (error) {
  console.log(error.name);
}
