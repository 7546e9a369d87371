// What a port queues when it starts with messages waiting, and when its handler posts more.
const { port1, port2 } = new MessageChannel();
port2.postMessage(1);
port2.postMessage(2);
setTimeout(() => console.log('timer A'));
port1.onmessage = ({ data }) => {
  console.log('message', data);
  if (data < 6) {
    setTimeout(() => console.log('before', data + 2));
    port2.postMessage(data + 2);
    setTimeout(() => console.log('after', data + 2));
  }
};
setTimeout(() => console.log('timer B'));
