// A handler that posts to its own port.
const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => {
  console.log('message', data);
  if (data < 4) {
    scheduler.postTask(() => console.log('before', data + 1));
    port2.postMessage(data + 1);
    scheduler.postTask(() => console.log('after', data + 1));
  }
};
port2.postMessage(1);
