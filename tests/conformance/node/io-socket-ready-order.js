// Poll serves the sockets that it served last turn first, then the others as they became ready. A full backlog refuses.
const net = require('net');
const path = `${require('os').tmpdir()}/ready-order-${process.pid}.sock`;
const peers = [];
const server = net.createServer((peer) => {
  const name = 'abc'[peers.push(peer) - 1];
  peer.on('data', (data) => console.log(`  peer ${name}: ${data}`));
  if (peers.length === 3) setImmediate(() => setImmediate(play, 0));
});
server.listen({ path, backlog: 2 });
const [a, b, c] = ['a', 'b', 'c', 'd'].map((name) =>
  net
    .connect(path)
    .on('data', (data) => console.log(`  client ${name}: ${data}`))
    .on('error', (error) => console.log(name, error.code)),
);

const turns = [[c, a], [b, a, c], [], [b, a], [c, a], [], () => [peers[0]], [], () => [peers[2], b, peers[0], a]];
function play(turn) {
  if (turn === turns.length) return [a, b, c].forEach((client) => client.destroy()), server.close();
  console.log('turn', turn);
  for (const socket of Array.isArray(turns[turn]) ? turns[turn] : turns[turn]()) socket.write(`${turn}`);
  setImmediate(play, turn + 1);
}
