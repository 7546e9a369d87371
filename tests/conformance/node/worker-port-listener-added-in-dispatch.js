// A listener added during a dispatch runs in that dispatch, unless the last listener added it.
const { port1, port2 } = new MessageChannel();
port1.on('message', () => {
  console.log('first');
  port1.on('message', () => {
    console.log('added by the first');
    port1.on('message', () => console.log('added by the last'));
    port1.close();
  });
});
port1.on('message', () => console.log('second'));
port2.postMessage(0);
