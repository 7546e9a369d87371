// What `finished` makes of a `close` on an old-style stream, and of an error when it watches neither side.
const { PassThrough, Readable, Stream, Writable, finished } = require('stream');
const { turn } = require('./assets/choices.js');

const nothing = () => {};

async function watch(name, stream, options, act) {
  const log = [];
  finished(stream, options, (error) => log.push(error ? (error.code ?? error.message) : 'fine'));
  await turn();
  log.push('|');
  act();
  await turn();
  console.log(name, ...log);
}

(async () => {
  for (const methods of [[], ['pause'], ['pause', 'resume'], ['write'], ['write', 'end'], ['pause', 'resume', 'write']]) {
    for (const readable of [undefined, true, false]) {
      for (const writable of [undefined, true, false]) {
        const stream = Object.assign(new Stream(), { readable, writable });
        for (const method of methods) stream[method] = nothing;
        await watch(`${methods} ${readable} ${writable}:`, stream, {}, () => stream.emit('close'));
      }
    }
  }
  for (const Kind of [Readable, Writable, PassThrough]) {
    const stream = new Kind().on('error', nothing);
    await watch(Kind.name, stream, { readable: false, writable: false }, () => stream.destroy(new Error('failed')));
  }
})();
