const net = require('net');
const chunk = Buffer.alloc(1 << 20, 'x');
const CHUNKS = 48;
let sent = 0;
let received = 0;
let waited = false;
const server = net.createServer((peer) => {
  // The writer must stall while nothing is read.
  setTimeout(() => {
    console.log('stalled', sent < CHUNKS, waited);
    peer.on('data', (data) => (received += data.length));
  }, 60);
  peer.on('end', () => console.log('received', received, peer.bytesRead));
  server.close();
});
server.listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, '127.0.0.1', function pump() {
    while (sent < CHUNKS) {
      sent++;
      if (client.write(chunk)) continue;
      waited = true;
      return client.once('drain', pump);
    }
    client.end();
  });
  client.on('close', () => console.log('sent', client.bytesWritten));
});
