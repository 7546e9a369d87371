// Loopback answers at once, so the turn of each event is fixed.
const { callback, log, pair, play } = require('./assets/socket-scenes.js');
const echo = (options) =>
  pair(
    (peer) => peer.pipe(peer),
    (client) => {
      client.write('a', callback('written'));
      client.on('data', () => client.end(callback('ended')));
    },
    options,
  );
const drain = (socket) => socket.on('data', () => {});
play({
  echo: () => echo({}),
  'echo on a Unix socket': () => echo({ unix: true }),
  'the server ends with data': () => pair((peer) => peer.end('hi'), drain),
  'the same on a Unix socket': () => pair((peer) => peer.end('hi'), drain, { unix: true }),
  'both end at once': () => pair((peer) => drain(peer).end('hi'), (client) => drain(client).end('yo')),
  'half open': () =>
    pair(
      (peer) => drain(peer).on('end', () => (log(peer.readyState), peer.end('late'))),
      (client) => drain(client).end('yo'),
      { allowHalfOpen: true },
    ),
  'unread data holds back the end': () => pair((peer) => peer.end('hi'), (client) => client.end('yo')),
  'corked writes go as one': () =>
    pair(drain, (client) =>
      client.on('connect', () => {
        client.cork();
        client.write('one', callback('first'));
        client.write(Buffer.from('two'));
        client.write('7468726565', 'hex', callback('third'));
        log(client.bytesWritten);
        setImmediate(() => client.end());
      }),
    ),
  'paused on connect': () =>
    pair(
      (peer) => setImmediate(() => setImmediate(() => setImmediate(() => drain(peer).resume()))),
      (client) => drain(client).end('waiting'),
      { pauseOnConnect: true },
    ),
});
