const EventEmitter = require('events');
const attempt = (action) => { try { action(); } catch (error) { console.log(error.code, error.message); } };
function Door() { EventEmitter.call(this); }
require('util').inherits(Door, EventEmitter);
const door = new Door();
door.on('removeListener', (name, listener) => console.log('removed', name, listener.name));
door.on('newListener', (name, listener) => console.log('adding', name, listener.name));
const second = () => console.log('second');
door.once('open', function first() { door.off('open', second); console.log('first', this === door); });
door.on('open', second).prependListener('open', function zeroth() { console.log('zeroth'); });
console.log(door.listeners('open'), door.listenerCount('open'), door.emit('open'), door.eventNames());
door.removeAllListeners();
door.on(EventEmitter.errorMonitor, (error) => console.log('monitor', error));
attempt(() => door.emit('error', { why: 'jam' }));
attempt(() => door.on('open', 'text'));
attempt(() => door.setMaxListeners(-1));
process.on('warning', (warning) => console.log(warning.name, warning.message, warning.count));
door.setMaxListeners(1);
for (let i = 0; i < 3; i++) door.on('knock', () => {});

const careful = new EventEmitter({ captureRejections: true });
careful.on('job', async () => { throw new Error('failed'); }).on('error', (error) => console.log(error.message));
careful.emit('job');

const bell = new EventEmitter();
const controller = new AbortController();
(async () => {
  for await (const args of EventEmitter.on(bell, 'ring', { signal: controller.signal })) console.log(args);
})().catch((error) => console.log(error.name, error.code, bell.listenerCount('ring')));
EventEmitter.once(bell, 'ring').then((args) => console.log('once', args));
bell.emit('ring', 1);
bell.emit('ring', 2, 3);
controller.abort();
[1, 2, 3, 4, 5].reduce((chain, n) => chain.then(() => console.log('microtask', n)), Promise.resolve());
