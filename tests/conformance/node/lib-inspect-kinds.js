class Shelf {}
class Registry extends Map {}
class Row extends Array {}
const cycle = { list: [] };
cycle.list.push(cycle, cycle.list);
const revocable = Proxy.revocable({}, {});
revocable.revoke();
const rejected = Promise.reject(3);
rejected.catch(() => {});
const values = [
  cycle,
  [1, , , 4, ,],
  Object.assign([], { 1000000: 'far', extra: true }),
  [new Registry([[{ a: 1 }, new Set([2])]]), Row.of(1, 2), Object.assign(new Set(), { x: 1 })],
  [Object.create(null), Object.create(Object.create(null)), Object.setPrototypeOf([1], null), Shelf.prototype],
  [new Number(-0), new String('ab'), new Boolean(false), Object(1n), Object(Symbol('s'))],
  [new Date(0), new Date(NaN), /a\/b/gi, Object.assign(/x/, { y: 1 })],
  [class extends Shelf {}, Object.assign(class Box {}, { size: 1 }), function* walk() {}, async function* () {}],
  [Math.max, Shelf.bind(null), Symbol('s'), 10n, -0, 1e21, Math, JSON],
  [new WeakMap(), new WeakSet(), new WeakRef(Shelf), (function* () {})(), [][Symbol.iterator]()],
  [new Uint8Array(2), new Float64Array([-0, 1.5]), new BigInt64Array(0), new ArrayBuffer(3)],
  new DataView(new ArrayBuffer(2)),
  (function () { return arguments; })(1, 'a'),
  { get a() { throw 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} },
  { 'a-b': 1, $c: 2, 3: 3, [Symbol('k')]: 4, ['__proto__']: 5, 'new\nline': 6 },
  { [Symbol.toStringTag]: 'Own' },
  new (class Tagged { get [Symbol.toStringTag]() { return 'Other'; } })(),
  [new Proxy({ a: 1 }, { ownKeys() { throw 1; } }), revocable.proxy, rejected],
  ["it's", `"it's"`, '"`\'', '\x00\x1b\x7f\t\\', '\ud800', 'é😀'],
  { a: { b: { c: new Map(), d: new Shelf(), e: [1], f: Object.create(null), g: new Set([1]), h: Shelf } } },
  { [Symbol.for('nodejs.util.inspect.custom')]: (depth, options, inspect) => `<${depth} ${inspect({ a: 1 })}>` },
  [{ [Symbol.for('nodejs.util.inspect.custom')]: () => 'two\nlines' }, Buffer.from('hi')],
  [new AbortController(), new TextDecoder()],
];
for (const value of values) console.log(value);
