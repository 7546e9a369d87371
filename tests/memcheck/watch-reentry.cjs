// Starts a watch, or moves a watched buffer, while one of the engine's functions is at work on a view.
const assert = require('assert');
const fs = require('fs');

// One thread leaves a search few orders to try.
process.env.UV_THREADPOOL_SIZE = 1;
const fd = fs.openSync('/dev/null', 'w');
const watch = (view) => fs.write(fd, view, () => {});
const resizable = () => new Uint32Array(new ArrayBuffer(16, { maxByteLength: 1 << 16 }));

const first = resizable();
Atomics.store(first, { valueOf: () => (watch(first), 3) }, 7);
assert.deepStrictEqual([...first], [0, 0, 0, 7]);

const { resize } = ArrayBuffer.prototype;
delete resize.name;
first.buffer.resize(1 << 16);
assert.strictEqual(first.length, 1 << 14);
first[first.length - 1] = { valueOf: () => (first.buffer.resize(8), 1) };
assert.deepStrictEqual([...first], [0, 0]);

const sorted = resizable().map((_, at) => 4 - at);
Object.defineProperty(sorted.sort, 'name', { value: 'forEach' });
let count = 0;
sorted.sort((a, b) => (count++ || watch(sorted), a - b));
assert.deepStrictEqual([...sorted], [1, 2, 3, 4]);

const moved = resizable();
const message = {
  get early() {
    return watch(moved);
  },
  moved,
};
assert.strictEqual(structuredClone(message, { transfer: [moved.buffer] }).moved.length, 4);
assert.strictEqual(moved[0], undefined);
console.log('whole');
process.exit();
