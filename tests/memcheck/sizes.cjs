// The sizes and operators that the virtual clock reads out of the engine, to price native work.
const assert = require('assert');

const before = performance.now();
const dense = Array.from({ length: 3000 }, (_, index) => index);
const sparse = Object.assign([], { 5000: 1 });
const rope = 'a'.repeat(9000) + 'é'.repeat(9000);
const collections = [new Set(dense), new Map(dense.entries())];

assert.equal(dense.indexOf(-1) + sparse.indexOf(-1) + rope.indexOf('b'), -3);
for (const collection of collections) {
  assert.equal([...collection].length, Array.from(collection.values()).length);
}
for (const Type of [Uint8Array, Float16Array, BigInt64Array]) assert.equal(new Type(3000).reverse().length, 3000);
for (const Type of [ArrayBuffer, SharedArrayBuffer]) assert.equal(new Type(9000).slice(1).byteLength, 8999);
const detached = new Uint8Array(9000);
detached.buffer.transfer();
assert.throws(() => detached.fill(1), TypeError);

assert.equal(((7n ** 9000n * 3n) / 5n).toString(16).length, 6317);
const { 0: first, ...rest } = { ...dense };
for (const key in rest) assert.notEqual(key, first);
for (const pattern of [/a+/y, /é/g, new RegExp('b'.repeat(600), 'y')]) pattern.exec(rope);
assert.equal(JSON.parse(JSON.stringify(dense)).length, 3000);
assert.ok(performance.now() > before);
