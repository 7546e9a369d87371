// Two ports answer each other, among other tasks.
const { port1, port2 } = new MessageChannel();
port1.onmessage = port2.onmessage = ({ data, target }) => {
  console.log('message', data);
  if (data > 4) return;
  scheduler.postTask(() => console.log('before', data + 2));
  target.postMessage(data + 2);
  scheduler.postTask(() => console.log('after', data + 2));
};
port2.postMessage(1);
port1.postMessage(2);
