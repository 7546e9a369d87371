const net = require('net');
const { HOST, callback, log, pair, play, watch } = require('./assets/socket-scenes.js');
const drain = (socket) => socket.on('data', () => {});
const more = (server) => [...'de'].forEach((name) => drain(watch(name, net.connect(server.address().port, HOST))));
play({
  'three clients at once': () => pair((peer) => peer.destroy(), (_, server) => more(server)),
  'at most two': () => pair(drain, (_, server) => ((server.maxConnections = 2), more(server))),
  'closed with a client waiting': () =>
    pair(drain, (_, server) => process.nextTick(() => server.close(callback('closed')))),
  'close waits for its connections': () =>
    pair(
      (peer, server) => {
        server.close(callback('closed')).getConnections((_, count) => log('connections', count));
        drain(peer).end();
      },
      drain,
    ),
  'the port is taken': () =>
    pair(drain, (_, server) => {
      watch('S2', net.createServer()).listen(server.address().port, HOST);
      watch('S3', net.createServer()).listen(`${__dirname}/absent/x.sock`);
      net.createServer().close(callback('never listened'));
    }),
  addresses: () =>
    pair(
      (peer, server) => log(peer.localAddress, peer.remoteAddress, peer.remoteFamily, peer.localPort === server.address().port),
      (client, server) => {
        log(client.readyState, client.pending, client.remotePort);
        client.on('connect', () => log(client.readyState, client.pending, client.remotePort === server.address().port));
      },
    ),
});
