// A clone has the shape of its original and shares no object with it, unless the original holds what cannot be cloned.
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const pick = (items) => items[below(items.length)];
const several = (make) => Array.from({ length: pick([0, 1, 2, 3, 6]) }, make);

const NUMBERS = [0, -0, 1, -1, 2 ** 31, -(2 ** 31), 2 ** 53, 0.1, NaN, Infinity, 5e-324];
const STRINGS = ['', 'a', 'é', '世界', '\ud800', 'x\udc00', '😀', '\0', 'long'.repeat(200)];
const PRIMITIVES = [...NUMBERS, ...STRINGS, undefined, null, true, false, 0n, -1n, 2n ** 200n];
const KEYS = [...STRINGS, '0', '7', '-0', '01', '4294967294', '4294967295', '__proto__', 'constructor', 'then'];
const VIEWS = [Uint8Array, Uint8ClampedArray, Int16Array, Float64Array, BigInt64Array, DataView];

const define = (object, key, value) =>
  Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
const orphan = (object) => (below(4) ? object : Object.setPrototypeOf(object, null));

function detached() {
  const buffer = new ArrayBuffer(8);
  const view = new Uint8Array(buffer);
  buffer.transfer();
  return pick([buffer, view]);
}
const UNCLONEABLE = [
  () => Symbol(),
  () => Object(Symbol()),
  () => class {},
  () => new WeakMap(),
  () => new WeakRef({}),
  () => Promise.resolve(),
  () => new Proxy({}, {}),
  () => new Proxy([], {}),
  () => [].values(),
  () => (function* () {})(),
  detached,
];

function randomGraph() {
  const made = [];
  let isCloneable = true;
  const keep = (object) => (made.push(object), object);
  const buffer = () => {
    const bytes = new ArrayBuffer(32, below(3) ? undefined : { maxByteLength: 64 });
    new Uint8Array(bytes).forEach((_, index, all) => (all[index] = below(256)));
    return keep(bytes);
  };
  const filled = (object, depth) => {
    keep(object);
    several(() => define(object, pick(KEYS), value(depth)));
    return object;
  };
  const kinds = [
    () => pick(PRIMITIVES),
    () => pick(made),
    () => keep(Object(pick(PRIMITIVES.filter((it) => it !== null && it !== undefined)))),
    () => keep(new Date(pick(NUMBERS))),
    () => keep(new RegExp(pick(STRINGS), pick(['', 'gi', 'dsuy', 'v']))),
    () => orphan(buffer()),
    () => keep(new (pick(VIEWS))(buffer(), 8, 2)),
    (depth) => orphan(filled({}, depth)),
    (depth) => filled(new (class Derived {})(), depth),
    (depth) => filled(new Array(pick([0, 3, 2 ** 32 - 1])), depth),
    (depth) => Object.assign(keep([]), several(() => value(depth))),
    (depth) => several(() => 0).reduce((map) => map.set(value(depth), value(depth)), keep(new Map())),
    (depth) => several(() => 0).reduce((set) => set.add(value(depth)), keep(new Set())),
    (depth) => keep(new (pick([Error, RangeError, URIError]))(pick(STRINGS), { cause: value(depth) })),
  ];
  function value(depth) {
    if (below(150) === 0) return (isCloneable = false), pick(UNCLONEABLE)();
    return depth === 0 ? kinds[below(7)]() : pick(kinds)(depth - 1);
  }
  const graph = Array.from({ length: 4 }, () => value(3));
  return { graph, made, mayBeRefused: !isCloneable };
}

function isBuffer(object) {
  try {
    return Reflect.get(ArrayBuffer.prototype, 'byteLength', object) >= 0;
  } catch {
    return false;
  }
}

function describe(value, seen = new Map()) {
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : `${typeof value} ${JSON.stringify(String(value))}`;
  if (seen.has(value)) return `#${seen.get(value)}`;
  seen.set(value, seen.size);
  const list = (tag, parts) => `${tag}(${parts.map((part) => describe(part, seen))})`;
  if (isBuffer(value)) return `bytes ${new Uint8Array(value)} ${Reflect.get(ArrayBuffer.prototype, 'maxByteLength', value)}`;
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (ArrayBuffer.isView(value)) return list(tag, [value.buffer, value.byteOffset, value.byteLength]);
  if (tag === 'Array') return list(tag, [value.length, ...Object.entries(value).flat(1)]);
  if (tag === 'Object') return list(tag, Object.entries(value).flat(1));
  if (tag === 'Map' || tag === 'Set') return list(tag, [...value.entries()].flat(1));
  if (tag === 'Error') return list(tag, [value.name, value.message, value.cause]);
  return list(tag, [tag === 'RegExp' ? String(value) : value.valueOf()]);
}

const verdicts = {};
for (let round = 0; round < 150; round++) {
  const { graph, made, mayBeRefused } = randomGraph();
  let verdict;
  try {
    const [copy, reached] = [structuredClone(graph), new Map()];
    const isSame = describe(copy, reached) === describe(graph) && !made.some((object) => reached.has(object));
    verdict = isSame ? 'copied' : `round ${round} differs`;
  } catch (error) {
    verdict = mayBeRefused ? error.name : `round ${round} threw ${error}`;
  }
  verdicts[verdict] = (verdicts[verdict] ?? 0) + 1;
}
console.log(JSON.stringify(verdicts));
