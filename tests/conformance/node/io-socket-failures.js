const net = require('net');
const { callback, log, pair, play, watch } = require('./assets/socket-scenes.js');
const drain = (socket) => socket.on('data', () => {});
play({
  'destroyed before the data comes': () =>
    pair((peer) => peer.destroy(), (client) => drain(client).write('x', callback('written'))),
  'destroyed with data unread': () =>
    pair((peer) => setImmediate(() => peer.destroy()), (client) => drain(client).write('x', callback('written'))),
  'the same on a Unix socket': () =>
    pair((peer) => setImmediate(() => peer.destroy()), (client) => drain(client).write('x'), { unix: true }),
  'writing after the other side has ended': () =>
    pair(
      (peer) => drain(peer).end(),
      (client) =>
        drain(client).on('end', () => {
          client.write('x', callback('first'));
          setImmediate(() => client.write('y', callback('second')));
        }),
    ),
  'writing to a peer that has gone': () =>
    pair(
      (peer) => peer.destroy(),
      (client) => drain(client).on('end', () => client.write('x', () => client.write('y', callback('second')))),
      { allowHalfOpen: true },
    ),
  'writing after destroy': () =>
    pair(drain, (client) => client.on('connect', () => client.destroy().write('x', callback('written')))),
  'destroyed before it tries': () => pair(drain, (client) => (client.write('x', callback('written')), client.destroy())),
  'destroyed while it connects': () =>
    pair(drain, (client) => (client.write('x', callback('written')), process.nextTick(() => client.destroy()))),
  'destroyed with a write queued': () =>
    pair(
      (peer) => peer.pause(),
      (client) =>
        client.on('connect', () => {
          log(client.write(Buffer.alloc(4e7), callback('large')), client.bytesWritten);
          client.write('x', callback('small'));
          client.destroy();
        }),
    ),
  'no such path': () => watch('c', net.connect(`${__dirname}/absent.sock`)).write('x', callback('written')),
});
