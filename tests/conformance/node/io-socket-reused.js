const { HOST, pair, play } = require('./assets/socket-scenes.js');
const drain = (socket) => socket.on('data', () => {});
play({
  'connecting again': () =>
    pair(
      (peer) => drain(peer).end('bye'),
      (client, server) => drain(client).once('close', () => client.connect(server.address().port, HOST)),
    ),
  reset: () => pair((peer) => peer.on('data', () => peer.resetAndDestroy()), (client) => drain(client).write('x')),
});
