const util = require('util');
util.callbackify(async (n) => n * 2)(2, (error, value) => console.log('callbackified', error, value));
util.callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
util.promisify(function (n, done) { done(null, this.base + n); }).call({ base: 1 }, 2).then(console.log);
process.on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
const old = util.deprecate(() => 'still works', 'use the new one', 'DEP_X');
console.log(old(), old());
console.log(JSON.stringify(util.styleText(['bold', 'red'], 'hot', { validateStream: false })), util.styleText('red', 'piped'));
console.log(util.stripVTControlCharacters('\x1b[1;31mplain\x1b[0m'), util.getSystemErrorName(-2));
const kinds = (value) => Object.keys(util.types).filter((name) => util.types[name](value)).sort().join();
for (const value of [new Map(), async function* () {}, new Uint8Array(), Object(1), new TypeError(), new Proxy({}, {}), {}]) {
  console.log(kinds(value));
}
const ring = () => { const node = {}; node.next = node; return node; };
const pairs = [
  [ring(), ring()], [[0], [-0]], [[NaN], [NaN]], [[, 1], [undefined, 1]], [{}, Object.create(null)],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])], [new Set([{}, {}]), new Set([{}, []])],
  [new Map([[{}, 1]]), new Map([[{}, 2]])], [new Date(NaN), new Date(NaN)], [/a/g, /a/], [Buffer.of(1), Uint8Array.of(1)],
  [new Error('a'), new Error('a')], [new Error('a', { cause: 1 }), new Error('a')], [Object(1), Object(2)],
];
console.log(pairs.map(([a, b]) => +util.isDeepStrictEqual(a, b)).join(''));
