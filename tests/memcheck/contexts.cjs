// A global object behind hooks, its declarations, and jobs that run ahead of others.
const assert = require('assert');
const vm = require('vm');

Promise.resolve().then(() => {});
for (let index = 0; index < 12; index++) {
  const box = vm.createContext({ count: 1 }, { microtaskMode: 'afterEvaluate' });
  const code = `var count = count + 1, big = new ArrayBuffer(1 << 20);
    function declared() {}
    Object.defineProperty(this, 'read', { get: () => count, configurable: true });
    Promise.resolve().then(() => (count = read + Object.keys(this).length)).then(() => delete this.read);`;
  vm.runInContext(code, box);
  assert.deepStrictEqual([box.count, box.read], [5, undefined]);
}
