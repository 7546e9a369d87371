// A small message goes to an echo server and back, again and again.
//
// With no argument, client and server share the process. For two processes, run `serve`, which prints its port, and
// then `PORT`.
const net = require('net');

const ROUND_TRIPS = 50_000;
const HOST = '127.0.0.1';

function serve(onListening) {
  const server = net.createServer((peer) => {
    peer.on('data', (data) => peer.write(data));
    peer.on('close', () => server.close());
  });
  server.listen(0, HOST, () => onListening(server.address().port));
}

function ask(port) {
  const message = Buffer.alloc(64, 'x');
  const client = net.connect(port, HOST, () => client.write(message));
  let answers = 0;
  client.on('data', () => (++answers < ROUND_TRIPS ? client.write(message) : client.end()));
  client.on('close', () => console.log(answers));
}

const [role] = process.argv.slice(2);
if (role === undefined) serve(ask);
else if (role === 'serve') serve((port) => console.log(`${port}`));
else ask(Number(role));
