// A callback runs in the async context that scheduled it, and so does the listener that hears what it threw.
const { AsyncLocalStorage } = require('async_hooks');
const fs = require('fs');
const net = require('net');
const { Worker } = require('worker_threads');
const storage = new AsyncLocalStorage();
const show = (label) => console.log(label, storage.getStore());
let next;
process.on('uncaughtException', (label) => next(show(`uncaught from ${label}`)));
process.on('unhandledRejection', () => next(show('unhandled')));
process.on('exit', () => show('exit'));

const fail = (label) => () => {
  throw label;
};
const steps = {
  // First, because the context of a tick that throws stays behind in Node, where an accepted socket finds it.
  server() {
    const server = net.createServer((socket) => socket.on('data', () => socket.end('b', show('request'))));
    server.listen(0, '127.0.0.1', () =>
      storage.run('client', () => {
        const client = net.connect(server.address().port, '127.0.0.1', () => client.write('a', show('connected')));
        client.on('data', () => show('reply')).on('close', () => server.close(next));
      }),
    );
  },
  timeout: () => setTimeout(fail('a timeout')),
  immediate: () => setImmediate(fail('an immediate')),
  tick: () => process.nextTick(fail('a tick')),
  microtask: () => queueMicrotask(fail('a microtask')),
  file: () => fs.readFile(__filename, fail('a read')),
  promisedFile: () => fs.promises.readFile(__filename).then(() => next(show('read'))),
  signal: () => (setTimeout(() => next(), 40), (AbortSignal.timeout(1).onabort = () => show('abort'))),
  rejection() {
    const { reject } = Promise.withResolvers();
    storage.run('rejecter', reject, 1);
  },
  interval() {
    let beats = 0;
    const interval = setInterval(() => {
      show('beat');
      storage.enterWith('changed');
      if (++beats === 2) next(clearInterval(interval));
    });
  },
  refresh() {
    let calls = 0;
    const timer = setTimeout(() => {
      show('refreshed');
      if (++calls === 2) next();
      else setImmediate(() => storage.run('after firing', () => timer.refresh()));
    });
    storage.run('while waiting', () => timer.refresh());
  },
  port() {
    const { port1, port2 } = new MessageChannel();
    storage.run('user', () => {
      port1.on('message', () => port1.close(show('message'))).on('close', () => next(show('close')));
      port2.postMessage(1);
    });
  },
  worker() {
    const worker = new Worker('require("worker_threads").parentPort.postMessage(1)', { eval: true });
    worker.on('message', () => show('from the worker')).on('exit', () => next(show('its exit')));
  },
};

(async () => {
  for (const [name, step] of Object.entries(steps)) {
    await new Promise((resolve) => storage.run(name, step, (next = resolve)));
    await new Promise(setImmediate);
  }
})();
storage.enterWith('main');
