// A port closes with its peer even if nothing listens to it yet.
const { MessageChannel } = require('worker_threads');
const [quiet, busy] = [new MessageChannel(), new MessageChannel()];
busy.port1.on('message', () => busy.port2.close());
busy.port1.on('close', () => {
  console.log('the busy port has closed');
  quiet.port1.on('close', () => console.log('the quiet port has closed'));
});
busy.port2.postMessage(1);
quiet.port2.close();
