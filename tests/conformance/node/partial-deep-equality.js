// partialDeepStrictEqual wants the expected properties, entries and items, the items in order.
const assert = require('assert');
const pairs = [
  [{ a: 1, b: { c: 2, d: 3 } }, { b: { c: 2 } }],
  [{ a: 1 }, { a: '1' }],
  [{ a: 1 }, { b: undefined }],
  [[1, 2, 3], [1, 3]],
  [[1, 2, 3], [3, 1]],
  [new Set([{ a: 1, b: 2 }, 2]), new Set([{ a: 1 }])],
  [new Map([[1, 2]]), new Map([[1, 3]])],
  [new (class { a = 1; })(), { a: 1 }],
  [Uint8Array.of(1, 2, 3), Uint8Array.of(2)],
  [new Error('a', { cause: 1 }), new Error('a')],
  [new Error('a'), new Error('b')],
  [[], {}],
];
for (const [actual, expected] of pairs) {
  try {
    console.log(assert.partialDeepStrictEqual(actual, expected) ?? 'contains');
  } catch ({ code, operator }) {
    console.log(code, operator);
  }
}
