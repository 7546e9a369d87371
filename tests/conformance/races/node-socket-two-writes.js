// Two writes are one `data` event or two, by whether the second is there when the first is read.
const net = require('node:net');
const server = net.createServer((socket) => {
  server.close();
  socket.write('a');
  setTimeout(() => socket.end('b'));
});
server.listen(0, '127.0.0.1', () => {
  net.connect(server.address().port, '127.0.0.1').on('data', (data) => console.log(`${data}`));
});
