// Which domain is active, whose an emitter is, and what an error learns on its way to a domain.
const domain = require('domain');
const { EventEmitter } = require('events');

const active = () => (process.domain ? process.domain.name : process.domain);
const stack = () => domain._stack.map(({ name }) => name).join();
function named(name, listener) {
  return Object.assign(domain.create(), { name }).on('error', (error) => {
    console.log(name, 'got', error.message ?? error, Object.keys(Object(error)).join(), error.domain?.name, error.domainThrown, `in [${stack()}]`);
    listener?.();
  });
}
const raise = (error) => {
  throw error;
};

const steps = [
  () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => named(name));
    for (const step of [() => a.enter(), () => b.enter(), () => a.enter(), () => c.exit(), () => a.exit(), () => c.enter(), () => a.exit()]) {
      step();
      console.log(`[${stack()}]`, active());
    }
  },
  () => {
    const [a, b, emitter] = [named('a'), named('b'), new EventEmitter()];
    const show = () => console.log(a.members.length, b.members.length, emitter.domain?.name, Object.keys(emitter).includes('domain'));
    for (const step of [() => a.add(emitter), () => a.add(emitter), () => b.add(emitter), () => b.remove(emitter)]) step(), show();
    a.add(b);
    b.add(a);
    console.log(a.domain?.name, b.domain?.name);
  },
  () => {
    const [a, emitter] = [named('a'), new EventEmitter()];
    a.add(emitter);
    emitter.on('event', (value) => console.log('event', value, 'in', active()));
    console.log(emitter.emit('event', 1), emitter.emit('unheard'), active());
    console.log(emitter.emit('error', new Error('emitted')), emitter.emit('error', 'text'), emitter.emit('error'));
    a.run(() => (emitter.emit('error', new Error('from inside')), console.log('back in', active())));
    named('b').run(() => a.run(() => a.run(() => emitter.emit('error', new Error('nested')))));
    emitter.on('error', () => console.log('heard in', active())).emit('error', new Error('heard'));
  },
  () => {
    const a = named('a');
    function report(...args) {
      return [this.name, active(), ...args].join();
    }
    const receiver = { name: 'receiver', bound: a.bind(report), intercepted: a.intercept(report) };
    console.log(a.run(report, 1, 2), receiver.bound(1, 2), receiver.intercepted(null, 2), receiver.intercepted('no Error', 2));
    console.log(receiver.bound.name, receiver.intercepted.name, receiver.bound.domain === a, receiver.intercepted(new Error('first argument')));
  },
  () => named('a').run(raise, 'text'),
  () => named('a').run(() => named('b', () => raise(new Error('third'))).run(() => named('c', () => raise(new Error('second'))).run(raise, new Error('first')))),
  () => {
    const [a, b] = [named('a'), named('b', () => raise(new Error('second')))];
    a.run(() => b.run(() => b.run(raise, new Error('entered twice'))));
  },
  () => console.log(`[${stack()}]`),
];
const pacer = setInterval(() => (steps.shift() ?? clearInterval)(pacer), 30);
