// What a readable stream answers, asks for and emits, and on which tick, for seeded sequences of calls.
const { Readable } = require('stream');
const { below, pick, turn } = require('./assets/choices.js');

async function play() {
  const log = [];
  const show = (chunk) => (Buffer.isBuffer(chunk) ? `<${chunk.toString('hex')}>` : JSON.stringify(chunk));
  const options = pick([{}, {}, { objectMode: true }, { encoding: 'utf8' }, { autoDestroy: false }]);
  const [highWaterMark, source] = [pick([0, 1, 2, 4, 16]), pick(['silent', 'sync', 'tick'])];
  const supply = ['ab', 'c', '', 'defg', null];
  const give = () => supply.length > 0 && stream.push(supply.shift());
  const read = () => {
    log.push('_read');
    if (source === 'sync') give();
    if (source === 'tick') process.nextTick(give);
  };
  const stream = new Readable({ ...options, highWaterMark, read });
  for (const event of ['end', 'close', 'pause', 'resume']) stream.on(event, () => log.push(event));
  stream.on('error', (error) => log.push(`error:${error.code}`));
  const onData = (chunk) => log.push(`data:${show(chunk)}`);
  const onReadable = () => log.push('readable');
  const calls = {
    'push(x)': () => stream.push('x'),
    'push(yzw)': () => stream.push(Buffer.from('yzw')),
    'push()': () => stream.push(''),
    'push(hex)': () => stream.push('6869', 'hex'),
    'push(null)': () => stream.push(null),
    'unshift(u)': () => stream.unshift('u'),
    'read()': () => show(stream.read()),
    'read(0)': () => show(stream.read(0)),
    'read(1)': () => show(stream.read(1)),
    'read(5)': () => show(stream.read(5)),
    'pause()': () => stream.pause().isPaused(),
    'resume()': () => stream.resume().isPaused(),
    'on(data)': () => stream.on('data', onData).readableFlowing,
    'on(readable)': () => stream.on('readable', onReadable).readableFlowing,
    'off(readable)': () => stream.removeListener('readable', onReadable).readableFlowing,
    'destroy()': () => below(3) === 0 && stream.destroy().destroyed,
  };
  for (let round = 0; round < 3; round++) {
    for (let count = 1 + below(3); count > 0; count--) {
      const name = pick(Object.keys(calls));
      log.push(`${name}=${calls[name]()}`);
    }
    process.nextTick(() => log.push('|'));
    await turn();
    log.push(`[${stream.readableLength}/${stream.readableHighWaterMark} ${stream.readableFlowing}]`);
  }
  console.log(JSON.stringify(options), source, log.join(' '));
}

(async () => {
  for (let count = 0; count < 130; count++) await play();
})();
