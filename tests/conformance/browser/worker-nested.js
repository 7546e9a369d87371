// A worker can start another, and a port reaches it through both. A Blob URL may be revoked at once.
const spawn = (code) => {
  const url = URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  return worker;
};
const inner = `onmessage = ({ ports: [port] }) => {
  port.onmessage = ({ data }) => {
    port.postMessage([data, self instanceof DedicatedWorkerGlobalScope, location.protocol].join(' '));
    if (data === 'last') new BroadcastChannel('news').postMessage('broadcast');
  };
};`;
const outer = spawn(`const inner = (${spawn})(${JSON.stringify(inner)});
  onmessage = ({ ports }) => inner.postMessage(null, ports);`);
const { port1, port2 } = new MessageChannel();
port1.postMessage('first');
outer.postMessage(null, [port2]);
port1.postMessage('second');
const replies = [];
port1.onmessage = ({ data }) => {
  if (replies.push(data) > 2) return;
  console.log(data);
  if (replies.length === 2) port1.postMessage('last');
};
new BroadcastChannel('news').onmessage = ({ data }) => console.log(data);
