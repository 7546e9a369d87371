// What a port refuses to send, with Node's names and codes. A refused message detaches nothing.
const { markAsUntransferable } = require('worker_threads');
const { port1, port2 } = new MessageChannel();
const [open, closed] = [new MessageChannel().port1, new MessageChannel().port1];
const [buffer, marked] = [new ArrayBuffer(1), new ArrayBuffer(1)];
closed.close();
markAsUntransferable(marked);

for (const transfer of [0, 'x', { transfer: null }, [buffer, port1], [buffer, closed], [buffer, buffer], [open, open], []]) {
  try {
    port1.postMessage(open, transfer);
  } catch ({ name, code, message }) {
    console.log(name, code, message, buffer.byteLength);
  }
}
try {
  port1.postMessage(marked, [marked]);
} catch ({ name }) {
  console.log(name, marked.byteLength);
}
port1.postMessage('options may be null', null);
port2.once('message', console.log);
