// A reaction runs in the async context of its `then` or `await`, whoever made or settles the promise.
const { AsyncLocalStorage, AsyncResource } = require('async_hooks');
const storage = new AsyncLocalStorage();
const show = (label) => console.log(label, storage.getStore());

const early = Promise.withResolvers();
const failing = Promise.withResolvers();
(async () => {
  await early.promise;
  show('waiting before any store was set');
})();

async function wait(name) {
  await early.promise;
  show(`${name} after a shared promise`);
  await failing.promise.catch(() => show(`${name} in catch`)).finally(() => show(`${name} in finally`));
  try {
    await failing.promise;
  } catch {
    show(`${name} after a throw`);
  }
  await { then: (resolve) => resolve(show(`${name} in a thenable`)) };
  await Promise.all([1, early.promise]);
  await storage.run('inner', async () => {
    await null;
    show(`${name} nested`);
  });
  show(`${name} at the end`);
}
storage.run('a', wait, 'first');
storage.run('b', wait, 'second');
storage.run('c', () => queueMicrotask(() => show('microtask')));
storage.run('d', () => (class extends Promise {}).resolve().then(() => show('subclass')));
storage.run('settler', () => (early.resolve(), failing.reject(new Error('no'))));

const adopting = storage.run('maker', () => Promise.withResolvers());
storage.run('resolver', () => adopting.resolve({ then: () => show('adopted') }));

async function enters() {
  storage.enterWith('entered');
  await null;
  show('callee');
  storage.enterWith('again');
  await null;
  show('callee');
}
storage.run('outer', async () => {
  await enters();
  show('caller');
});

async function* numbers() {
  for (let i = 0; i < 3; i++) {
    await early.promise;
    show(`generator ${i}`);
    if (i === 1) storage.enterWith('own');
    await null;
    show(`generator ${i} again`);
    yield i;
  }
}
setTimeout(async () => {
  const generator = storage.run('creator', numbers);
  await storage.run('one', () => generator.next());
  await Promise.all(['two', 'three'].map((name) => storage.run(name, () => generator.next())));
  await storage.run('loop', async () => {
    for await (const item of [early.promise]) show(`for await ${item}`);
  });
  show('outside');
  const bound = storage.run('bound', () => AsyncResource.bind(show));
  const snapshot = storage.run('snapshot', () => AsyncLocalStorage.snapshot());
  storage.run('other', () => (bound('bind'), snapshot(show, 'snapshot'), storage.exit(show, 'exit'), show('back')));
  console.log(Reflect.ownKeys(storage.run('hidden', () => Promise.resolve())));
}, 30);
