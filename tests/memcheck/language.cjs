// The engine's private structures, its buffers and `eval`, and Node's timer handles.
const assert = require('assert');
const fs = require('fs');
const { AsyncLocalStorage } = require('async_hooks');
const { inspect } = require('util');

const map = new Map(Object.entries({ a: 1, b: 2, c: 3 }));
const entries = map.entries();
entries.next();
map.delete('a');
map.delete('b');
assert.match(inspect([entries, new Set([1]).values(), Object.prototype, Promise.resolve(1)]), /'c', 3/);

const resizable = new ArrayBuffer(4, { maxByteLength: 8 });
const copy = structuredClone({ é: [new Uint8Array(resizable), map, new Error('a')], text: '\ud800' });
assert.equal(copy.text, '\ud800');
for (const bytes of [Buffer.alloc(3900), Buffer.from(new SharedArrayBuffer(16))]) {
  bytes.write('abc');
  assert.equal(bytes.indexOf('c'), 2);
  assert.equal(bytes.toString('utf8', 0, 3), 'abc');
  assert.equal(fs.readSync(fs.openSync(__filename), bytes, 0, 2), 2);
}
const grown = [];
while (grown.length < 2000) grown.push(grown.length);

const storage = new AsyncLocalStorage();
async function* count() {
  storage.enterWith('generator');
  yield* [1, 2];
}
storage.run('outer', async () => {
  await null;
  storage.enterWith('inner');
  const generator = count();
  await generator.next();
  await generator.return();
  await eval('(async () => { for await (const _ of count()) break; })()');
  await eval('(async () => { await using a = { [Symbol.dispose]() {} }, b = null; })()');
  await Promise.reject(new Error('caught')).catch(() => {});
});

const timer = setInterval((...args) => args.length === 5 && timer.close(), 1, 1, 2, 3, 4, 5);
clearTimeout(setTimeout(assert.fail, 1));
setImmediate(() => {}).unref();
