// A tracing channel's events around a call, a promise and a callback, with a store bound to the first of them.
const { AsyncLocalStorage } = require('async_hooks');
const channels = require('diagnostics_channel');
const storage = new AsyncLocalStorage();
const tracing = channels.tracingChannel('job');

console.log(tracing.hasSubscribers, tracing.traceSync(() => 'untraced'));
tracing.start.bindStore(storage, ({ id }) => id);
for (const event of ['start', 'end', 'asyncStart', 'asyncEnd', 'error']) {
  channels.subscribe(`tracing:job:${event}`, (context, name) => console.log(name, context, storage.getStore()));
}
tracing.traceSync((value) => value, { id: 'sync' }, null, 1);
tracing.tracePromise(() => Promise.reject('no'), { id: 'promise' }).catch(console.log);
tracing.traceCallback((done) => setImmediate(done, null, 2), 0, { id: 'callback' }, null, console.log);
