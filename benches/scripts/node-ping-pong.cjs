// A number bounces between the two ports of a channel.
const { MessageChannel } = require('worker_threads');

const ROUND_TRIPS = 200_000;
const { port1, port2 } = new MessageChannel();
port2.on('message', (count) => port2.postMessage(count + 1));
port1.on('message', (count) => {
  if (count < ROUND_TRIPS) {
    port1.postMessage(count);
  } else {
    console.log(count);
    port1.close();
  }
});
port1.postMessage(0);
