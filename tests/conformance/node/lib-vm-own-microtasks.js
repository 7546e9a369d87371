// With afterEvaluate, a context's own jobs run as each script ends, even inside a microtask. Others' jobs wait.
const vm = require('vm');
const { AsyncLocalStorage } = require('async_hooks');
const log = console.log;
const storage = new AsyncLocalStorage();
const outer = (text) => void Promise.resolve().then(() => log(text, storage.getStore()));
const box = vm.createContext({ log, outer }, { microtaskMode: 'afterEvaluate' });
const code = `Promise.resolve().then(() => { log('own 1'); outer('queued by own 1'); }).then(() => log('own 2'));
  outer('queued by the script');
  (async function* () { yield await 1; })().next().then(() => log('own generator')); 'result'`;
storage.run('before', () => outer('queued before'));
storage.run('around', () => log(vm.runInContext(code, box), storage.getStore()));
queueMicrotask(() => log(vm.runInContext(code, box), 'in a microtask'));
