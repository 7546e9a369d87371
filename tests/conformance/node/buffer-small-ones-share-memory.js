// Small Buffers are cut from a pool, so their `buffer` holds more than their own bytes, and cannot be transferred.
const makers = {
  string: () => Buffer.from('a'),
  array: () => Buffer.from([1]),
  concat: () => Buffer.concat([Buffer.alloc(1)]),
  unsafe: () => Buffer.allocUnsafe(Buffer.poolSize / 2 - 1),
  large: () => Buffer.allocUnsafe(Buffer.poolSize / 2),
  slow: () => Buffer.allocUnsafeSlow(1),
  alloc: () => Buffer.alloc(1),
  of: () => Buffer.of(1),
  empty: () => Buffer.from(''),
};
for (const [name, make] of Object.entries(makers)) {
  const { buffer, byteOffset, length } = make();
  console.log(name, buffer.byteLength > length, byteOffset % 8);
}

const small = Buffer.from('small');
try {
  structuredClone(small, { transfer: [small.buffer] });
} catch (error) {
  console.log(error.name, String(small));
}
require('stream/consumers')
  .arrayBuffer([small])
  .then((whole) => console.log(whole.byteLength));
