// After a domain has taken a member's error, `process.domain` is what it was before.
const { create } = require('domain');
const EventEmitter = require('events');

const [domain, outer, emitter] = [create(), create(), new EventEmitter()];
const show = (when) => console.log(when, process.domain === outer ? 'outer' : process.domain);
domain.on('error', () => show('in the listener'));
domain.add(emitter);
function fail() {
  emitter.emit('error', new Error('failed'));
  show('after it');
}
fail();
outer.run(fail);
show('after an exit');
fail();
