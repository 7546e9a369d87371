// When `finished` calls back, and with what, for each kind of stream and each way to end, watched early or late.
const { Duplex, Readable, Stream, Writable, finished } = require('stream');
const { turn } = require('./assets/choices.js');

const methods = { read() {}, write: (chunk, encoding, done) => process.nextTick(done) };
const kinds = {
  readable: () => new Readable(methods),
  writable: () => new Writable(methods),
  duplex: () => new Duplex(methods),
  'duplex that stays': () => new Duplex({ ...methods, autoDestroy: false }),
  'duplex with no close': () => new Duplex({ ...methods, emitClose: false }),
  'half a duplex': () => new Duplex({ ...methods, readable: false }),
};
const readOut = (stream) => stream.readable && (stream.push(null), stream.resume());
const writeOut = (stream) => stream.writable && stream.end('x');
const endings = {
  read: readOut,
  written: writeOut,
  both: (stream) => (readOut(stream), writeOut(stream)),
  destroyed: (stream) => stream.destroy(),
  failed: (stream) => stream.destroy(new Error('failure')),
};

function watch(stream, options, log) {
  return finished(stream, options, (error) => log.push(`CALLED(${error ? error.code || error.message : ''})`));
}

async function play(make, end, options, moment) {
  const [stream, log] = [make(), []];
  for (const event of ['end', 'finish', 'error', 'close']) stream.on(event, () => log.push(event));
  if (moment === 'before') watch(stream, options, log);
  end(stream);
  if (moment === 'later') await turn();
  if (moment !== 'before') watch(stream, options, log);
  await turn();
  return `${moment}: ${log.join(' ')}`;
}

(async () => {
  for (const [kind, make] of Object.entries(kinds)) {
    for (const options of kind.startsWith('duplex') ? [{}, { readable: false }, { writable: false }] : [{}]) {
      for (const [ending, end] of Object.entries(endings)) {
        const logs = [];
        for (const moment of ['before', 'after', 'later']) logs.push(await play(make, end, options, moment));
        console.log(kind, JSON.stringify(options), ending, '-', logs.join('; '));
      }
    }
  }
  for (const events of [['end'], ['end', 'close']]) {
    const [stream, log] = [Object.assign(new Stream(), { readable: true }), []];
    watch(stream, {}, log);
    for (const event of events) log.push(event), stream.emit(event);
    console.log('old style:', log.join(' '));
  }
  for (const moment of ['before', 'after', 'stopped']) {
    const [stream, controller, log] = [kinds.duplex(), new AbortController(), []];
    if (moment === 'before') controller.abort();
    const stop = watch(stream, { signal: controller.signal }, log);
    if (moment === 'stopped') stop();
    controller.abort();
    log.push('aborted');
    await turn();
    console.log('signal', moment, log.join(' '), stream.listenerCount('close'));
  }
})();
