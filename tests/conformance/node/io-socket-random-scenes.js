// Seeded random calls on both ends of a connection. An argument asks for more scenes than are recorded.
const { callback, pair, play } = require('./assets/socket-scenes.js');
let seed = 1;
const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const pick = (table) => Object.keys(table)[below(Object.keys(table).length)];

const calls = {
  write: (socket) => socket.write('ab'),
  'write and wait': (socket) => socket.write(Buffer.from('c'), callback('written')),
  end: (socket) => socket.end(),
  'end with data': (socket) => socket.end('z', callback('ended')),
  destroy: (socket) => socket.destroy(),
  pause: (socket) => socket.pause(),
  resume: (socket) => socket.resume(),
  cork: (socket) => socket.cork(),
  uncork: (socket) => socket.uncork(),
};
const moments = {
  now: (socket, call) => call(),
  'on a tick': (socket, call) => process.nextTick(call),
  'next turn': (socket, call) => setImmediate(call),
  'in two turns': (socket, call) => setImmediate(() => setImmediate(call)),
  'on data': (socket, call) => socket.once('data', call),
  'on end': (socket, call) => socket.once('end', call),
  'on finish': (socket, call) => socket.once('finish', call),
};
const plan = () => Array.from({ length: 1 + below(3) }, () => [pick(calls), pick(moments)]);
const follow = (steps) => (socket) => {
  socket.on('data', () => {});
  for (const [call, moment] of steps) moments[moment](socket, () => calls[call](socket));
};

const scenes = {};
for (let i = 0; i < (process.argv[2] || 50); i++) {
  const [options, peer, client] = [{ unix: below(4) === 0, allowHalfOpen: below(3) === 0 }, plan(), plan()];
  scenes[`#${i} ${JSON.stringify({ options, peer, client })}`] = () => pair(follow(peer), follow(client), options);
}
play(scenes);
