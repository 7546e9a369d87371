// Each turn serves the ports in the order of their making. A close crosses the channel like a message.
const { port1, port2 } = new MessageChannel();
port1.on('message', (n) => {
  console.log('port1', n);
  if (n < 5) port1.postMessage(n + 1);
  else port1.close();
});
port2.on('message', (n) => {
  console.log('port2', n);
  port2.postMessage(n + 1);
});
port1.on('close', () => console.log('port1 closed'));
port2.on('close', () => console.log('port2 closed'));
port1.postMessage(0);
let turns = 0;
setImmediate(function turn() {
  console.log('check');
  if (++turns < 6) setImmediate(turn);
});
