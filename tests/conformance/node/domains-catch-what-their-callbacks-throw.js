// An error goes to the domain that scheduled its callback, and what that domain's listener throws to the next one out.
const domain = require('domain');
const { EventEmitter } = require('events');

function named(name, listener) {
  const made = Object.assign(domain.create(), { name });
  return made.on('error', (error) => {
    console.log(name, 'got', error.message, error.domainThrown, 'inside', process.domain?.name);
    listener?.();
  });
}
const fail = (message) => () => {
  throw new Error(message);
};
process.on('uncaughtException', (error) => console.log('process got', error.message, process.domain));

const steps = [
  () => named('a').run(() => process.nextTick(fail('a tick'))),
  () => named('b').run(() => setImmediate(fail('an immediate'))),
  () => named('c').run(() => Promise.resolve().then(() => console.log('then in', process.domain.name))),
  () => named('outer').run(() => named('inner', fail('a listener')).run(fail('nested'))),
  () => named('outer').run(() => domain.create().run(fail('no listener'))),
  () => named('outer').run(() => domain.create().run(() => process.nextTick(fail('a later callback')))),
  () => named('d').run(() => new EventEmitter()).emit('error', new Error('an emitter')),
  () => named('e').intercept(fail('unused'))(new Error('intercepted')),
  fail('no domain'),
];
const pacer = setInterval(() => (steps.shift() ?? clearInterval)(pacer), 30);
