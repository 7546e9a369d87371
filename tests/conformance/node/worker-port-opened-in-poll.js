// A port that is opened during poll waits a turn, and from then on is served ahead of older ports.
const old = new MessageChannel();
old.port1.on('message', (text) => console.log('old port:', text));
require('fs').stat('.', () => {
  const young = new MessageChannel();
  young.port1.on('message', (text) => console.log('young port:', text));
  young.port2.postMessage('first');
  setImmediate(() => {
    console.log('immediate');
    old.port2.postMessage('second');
    young.port2.postMessage('second');
    setImmediate(() => [old, young].forEach(({ port1 }) => port1.close()));
  });
});
