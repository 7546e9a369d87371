const { inspect } = require('util');
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
for (const length of [6, 7, 17, 27, 101]) console.log(range(length, (i) => i * i));
console.log(range(26, (i) => String.fromCharCode(97 + i).repeat(1 + (i % 4))));
console.log(range(8, (i) => '漢字'.repeat(1 + (i % 2))));
console.log(range(8, (i) => ({ i })), range(7, (i) => [i, [i]]));
console.log({ bytes: new Uint8Array(120), set: new Set(range(8)) });
console.log({ text: 'a line that is long enough\n'.repeat(4), plain: 'x'.repeat(90) });
const deep = { b: [1, { c: [2, { d: [3, { e: 4 }] }] }], a: new Map([['k', { v: 'w'.repeat(70) }]]) };
const optionSets = [{ depth: null }, { depth: 0 }, { compact: false }, { compact: true, breakLength: 40 }, { compact: 1 }];
for (const options of [...optionSets, { sorted: true, breakLength: Infinity }, { colors: true }]) {
  console.log(inspect(deep, options));
}
console.log(inspect([1, 2, 3], { maxArrayLength: 1 }), inspect('abcdef', { maxStringLength: 2 }));
console.log(inspect([1234567.12345, -1234n], { numericSeparator: true }), inspect([1], true));
console.log(inspect({ get a() { return 1; }, get b() { return { c: 2 }; } }, { getters: true }));
console.log(inspect(new Proxy({}, {}), { showProxy: true }), inspect(new Uint8Array(1), { showHidden: true }));
