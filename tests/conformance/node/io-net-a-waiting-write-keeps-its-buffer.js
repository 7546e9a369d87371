// What a socket does not take at once is read from the buffer later, so the script's changes reach the peer.
const net = require('net');

const server = net.createServer((peer) => {
  let [first, last, length] = [undefined, undefined, 0];
  peer.on('data', (chunk) => {
    first = first || chunk[0];
    last = chunk[chunk.length - 1];
    length += chunk.length;
  });
  peer.on('end', () => {
    console.log(String.fromCharCode(first, last), length);
    server.close();
  });
});

server.listen(0, '127.0.0.1', () => {
  const socket = net.connect(server.address().port, '127.0.0.1', () => {
    const buffer = Buffer.alloc(32 << 20, 'a');
    socket.end(buffer);
    buffer.fill('b');
  });
});
