const net = require('net');
const server = net.createServer((peer) => {
  peer.unref().setEncoding('utf8').on('data', (text) => console.log('data', text));
  peer.setTimeout(300, () => console.log('idle, and still open:', !peer.destroyed));
});
server.unref().listen(0, '127.0.0.1', () => {
  const client = net.connect(server.address().port, 'localhost').unref();
  client.on('connect', () => {
    setTimeout(() => client.write('one'), 150);
    setTimeout(() => console.log('the data put the timeout off'), 370);
  });
});
setTimeout(() => console.log('last timer'), 800);
process.on('exit', () => console.log('unreferenced sockets let it end'));
