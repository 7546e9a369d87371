// A port that is transferred in the middle of a burst takes the rest with it.
const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => {
  console.log('old', data);
  if (data === 2) postMessage({ port: port1 }, '*', [port1]);
};
onmessage = ({ data, ports }) => {
  console.log('arrived', data.port === ports[0], Object.isFrozen(ports));
  data.port.onmessage = (event) => console.log('new', event.data);
  port2.postMessage(5);
};
for (const n of [1, 2, 3, 4]) port2.postMessage(n);
