// A number bounces between the two ports of a channel, in a `MessageEvent` each time.
const ROUND_TRIPS = 200_000;
const { port1, port2 } = new MessageChannel();
port2.onmessage = ({ data }) => port2.postMessage(data + 1);
port1.onmessage = ({ data }) => {
  if (data < ROUND_TRIPS) {
    port1.postMessage(data);
  } else {
    console.log(data);
    port1.close();
    port2.close();
  }
};
port1.postMessage(0);
