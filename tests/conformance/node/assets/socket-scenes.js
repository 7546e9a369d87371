// Plays scenes between a server (S), its peer sockets (p) and clients (c), and logs each event with its turn.
const net = require('net');
const os = require('os');

const HOST = '127.0.0.1';
const TURNS = 12;
let turn, lines, open;

const log = (...words) => lines.push(`${turn}:${words.filter((word) => word !== undefined).join(' ')}`);
const describe = (error) => `${error.code} "${error.message.replace(/:\d+$/, ':PORT').replace(/ \/.*/, ' PATH')}"`;
const callback = (name) => (error) => log(name, error ? describe(error) : undefined);

function watch(name, emitter) {
  const { emit } = emitter;
  const own = lines;
  emitter.emit = function (event, detail) {
    if (own === lines && /^(listening|connect|connection|ready|data|drain|end|finish|error|close|drop)$/.test(event)) {
      const shown = { error: describe, data: (chunk) => chunk.length, close: String }[event];
      log(name, event, shown && shown(detail));
    }
    return emit.apply(this, arguments);
  };
  open.push(emitter);
  return emitter.on('error', () => {});
}

function pair(onPeer, onClient, { unix, ...options } = {}) {
  const server = watch('S', net.createServer(options, (peer) => onPeer(watch('p', peer), server)));
  const path = `${os.tmpdir()}/scene-${process.pid}.sock`;
  server.listen(unix ? { path } : { port: 0, host: HOST }, () => {
    const place = unix ? { path } : { port: server.address().port, host: HOST };
    onClient(watch('c', net.connect({ ...place, ...options })), server);
  });
}

function play(scenes) {
  const names = Object.keys(scenes);
  function begin() {
    [turn, lines, open] = [0, [], []];
    scenes[names[0]]();
    setImmediate(wait);
  }
  function wait() {
    if (++turn < TURNS) return setImmediate(wait);
    console.log(`${names.shift()}\n  ${lines.join('\n  ')}`);
    lines = [];
    for (const emitter of open) emitter.destroy ? emitter.destroy() : emitter.close();
    if (names.length > 0) setImmediate(() => setImmediate(begin));
  }
  setImmediate(begin);
}

module.exports = { HOST, callback, log, pair, play, watch };
