// With no server, a socket fires error and then close. So does one that is closed while it connects.
function connect(then) {
  const socket = new WebSocket('/no-server');
  socket.onerror = () => {
    console.log('error', socket.readyState);
    queueMicrotask(() => console.log('microtask'));
  };
  socket.onclose = (e) => {
    console.log('close', e.code, e.wasClean);
    then?.();
  };
  return socket;
}
const first = connect(() => {
  const second = connect();
  second.close();
  console.log('closing', second.readyState);
});
for (const misuse of [() => first.send('early'), () => first.close(5), () => new WebSocket('ftp://a')]) {
  try {
    misuse();
  } catch (e) {
    console.log(e.name);
  }
}
