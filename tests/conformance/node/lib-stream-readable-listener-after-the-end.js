// The first `readable` listener hears of an end that came before anyone read the stream, however late it is added.
const { Readable } = require('stream');
const { turn } = require('./assets/choices.js');

(async () => {
  for (const method of ['isPaused', 'pause', 'read', 'resume']) {
    for (const isLate of [false, true]) {
      const [stream, log] = [new Readable({ read() {} }), []];
      stream[method]();
      stream.push(null);
      if (isLate) await turn();
      for (const event of ['end', 'readable']) stream.on(event, () => log.push(event));
      process.nextTick(() => log.push('|'));
      await turn();
      console.log(method, isLate, ...log);
    }
  }
})();
