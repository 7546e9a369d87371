// A port listener's exception is thrown from a tick, behind the listener's own. The next message waits a turn.
process.on('uncaughtException', (error) => console.log('caught', error.message));
const { port1, port2 } = new MessageChannel();
port1.on('message', (n) => {
  console.log('message', n);
  if (n === 2) return port1.close();
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('immediate'));
  throw new Error('from the listener');
});
port2.postMessage(1);
port2.postMessage(2);
