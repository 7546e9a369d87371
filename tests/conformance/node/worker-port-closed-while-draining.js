// A port that is closed while it delivers still hands over what was waiting. One that is closed earlier does not.
function open(name, onMessage) {
  const { port1, port2 } = new MessageChannel();
  port1.on('message', (data) => {
    console.log(name, data);
    onMessage(port1);
  });
  for (const word of ['one', 'two', 'three']) port2.postMessage(word);
  return port1;
}
open('by its listener', (port) => port.close());
open('by a tick', (port) => process.nextTick(() => port.close()));
open('beforehand', () => {}).close();
