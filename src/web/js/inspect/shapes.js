'use strict';
// What inspect shows of each kind of object.

const { classOf, ownNonIndexKeys, promiseState, restOfIterator } = require('native:inspect');
const { counted } = require('./text.js');

/** @typedef {InstanceType<typeof import('./printer.js').Printer>} Printer */

/** How one object is shown: `label open items…, keys… close`, or its label alone if it has neither items nor keys. */
class Shape {
  label = '';
  open = '{';
  close = '}';
  /** @type {(() => string[]) | undefined} Prints the contents that are not properties. */
  items;
  /** @type {ArrayLike<unknown> | undefined} Set for arrays, whose items keep their order and may form columns. */
  elements;
  /** @type {string | undefined} Replaces the name beyond the depth limit. */
  summary;
  /** @type {PropertyKey[] | undefined} The keys whose getters are the host's own, and so are safe to call. */
  attributes;

  /**
   * @param {any} value
   * @param {string} kind the engine's class
   * @param {Printer} printer
   * @param {number} level
   */
  constructor(value, kind, printer, level) {
    this.value = value;
    this.kind = kind;
    this.printer = printer;
    this.level = level;
    /** The class's name, or null for an object without a prototype. */
    this.className = classNameOf(value, printer, level);
    this.tag = tagOf(value, this.className, printer.options.showHidden);
    this.keys = keysOf(value, kind, printer.options.showHidden);
    this.inherited = printer.options.showHidden && !printer.isTooDeep(level) ? inheritedBy(value) : undefined;
  }

  /**
   * Such as `Registry(2) [Map]`.
   * @param {string} [size]
   */
  title(size = '') {
    const { className, kind, tag } = this;
    const name = className === null ? `[${kind}${size}: null prototype]` : className + size;
    return tag && tag !== (className ?? kind) ? `${name} [${tag}]` : name;
  }

  get name() {
    return this.className === null ? this.title() : `[${this.title()}]`;
  }

  /** @param {unknown} value */
  child(value) {
    return this.printer.child(value, this.level);
  }

  /**
   * A label has its colour only where it stands alone.
   * @type {(label: string, style: string) => void}
   */
  setLabel(label, style) {
    this.label = this.keys.length > 0 ? label : this.printer.style(label, style);
  }

  /**
   * Prints as many of a collection's `count` items as the options allow.
   * @type {(iterable: Iterable<any>, count: number, print: (item: any) => string) => string[]}
   */
  limited(iterable, count, print) {
    const limit = this.limit;
    const items = [];
    for (const item of iterable) {
      if (items.length >= limit) break;
      items.push(print(item));
    }
    return withRemainder(items, count - items.length);
  }

  get limit() {
    return Math.max(0, this.printer.options.maxArrayLength ?? Infinity);
  }

  /**
   * Prints built-in getters as if they were hidden properties.
   * @param {string[]} names
   */
  getters(names) {
    return names.map((name) => `[${name}]: ${this.child(this.value[name])}`);
  }
}

/** @type {(items: string[], remainder: number) => string[]} */
const withRemainder = (items, remainder) =>
  remainder > 0 ? [...items, `... ${counted(remainder, 'more item')}`] : items;

/** @type {(value: object, printer: Printer, level: number) => string | null} */
function classNameOf(value, printer, level) {
  for (let holder = value; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const constructor = Object.getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof constructor !== 'function' || !constructor.name) continue;
    if (Object.prototype.isPrototypeOf.call(constructor.prototype ?? {}, value)) return String(constructor.name);
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return null;
  if (printer.isTooDeep(level)) return 'Object <Complex prototype>';
  const parent = classNameOf(prototype, printer, level + 1);
  return `Object <${parent ?? printer.inspect(prototype, { ...printer.options, customInspect: false, depth: -1 })}>`;
}

/**
 * The string tag, unless it will be listed among the properties or only repeats the class's name.
 * @type {(value: any, className: string | null, showHidden: boolean) => string}
 */
function tagOf(value, className, showHidden) {
  const tag = value[Symbol.toStringTag];
  if (typeof tag !== 'string' || tag === className) return '';
  const own = Object.getOwnPropertyDescriptor(value, Symbol.toStringTag);
  return own && (showHidden || own.enumerable) ? '' : tag;
}

/** @type {(value: object, kind: string, showHidden: boolean) => (string | symbol)[]} */
function keysOf(value, kind, showHidden) {
  const isIndexed = kind.endsWith('Array') || kind === 'String';
  if (kind === 'Module' && !showHidden) return Object.getOwnPropertyNames(value);
  if (isIndexed) return ownNonIndexKeys(value, showHidden);
  const keys = Reflect.ownKeys(value);
  return showHidden ? keys : keys.filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
}

/** How many prototypes `showHidden` looks into. */
const SHOWN_PROTOTYPES = 3;

/**
 * The accessors and data that the script's own prototypes give to `value`.
 * @type {(value: object) => Map<string | symbol, PropertyDescriptor>}
 */
function inheritedBy(value) {
  const found = new Map();
  /** @type {Set<PropertyKey>} */
  const shadowed = new Set(['constructor']);
  let prototype = Object.getPrototypeOf(value);
  for (let left = SHOWN_PROTOTYPES; left > 0 && prototype && classOf(prototype) !== 'Proxy'; left--) {
    if (require('./web.js').isBuiltIn(Object.getOwnPropertyDescriptor(prototype, 'constructor')?.value)) break;
    for (const key of Reflect.ownKeys(prototype).filter((key) => !shadowed.has(key) && !Object.hasOwn(value, key))) {
      const descriptor = Object.getOwnPropertyDescriptor(prototype, key);
      if (typeof descriptor?.value !== 'function') found.set(key, descriptor);
      shadowed.add(key);
    }
    prototype = Object.getPrototypeOf(prototype);
  }
  return found;
}

/** @param {Shape} shape */
function array(shape) {
  const { value } = shape;
  const isPlain = shape.className === 'Array' && !shape.tag;
  shape.open = isPlain ? '[' : `${shape.title(`(${value.length})`)} [`;
  shape.close = ']';
  shape.elements = value;
  if (value.length > 0) shape.items = () => arrayItems(shape);
}

/** @param {Shape} shape */
function arrayItems({ value, printer, level, limit }) {
  const items = [];
  /** @type {Iterator<number> | undefined} Found at the first hole, since a sparse array may be vast. */
  let filled;
  let index = 0;
  while (index < value.length && items.length < limit) {
    const descriptor = Object.getOwnPropertyDescriptor(value, index);
    if (descriptor) {
      items.push(printer.slot(value, descriptor, level));
      index++;
      continue;
    }
    filled ??= Object.getOwnPropertyNames(value).map(Number).filter(Number.isInteger).concat(value.length).values();
    let next = index;
    while (next <= index) next = Math.min(filled.next().value, value.length);
    items.push(printer.style(`<${counted(next - index, 'empty item')}>`, 'undefined'));
    index = next;
  }
  return withRemainder(items, value.length - index);
}

const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/** @param {Shape} shape */
function typedArray(shape) {
  const { value, printer } = shape;
  const length = Reflect.get(typedArrayPrototype, 'length', value);
  shape.open = `${shape.title(`(${length})`)} [`;
  shape.close = ']';
  shape.elements = value;
  const hidden = printer.options.showHidden ? ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset'] : [];
  if (length === 0 && hidden.length === 0) return;
  shape.items = () => [
    ...shape.limited(typedArrayPrototype.values.call(value), length, (item) => printer.primitive(item)),
    ...shape.getters(hidden),
    ...(hidden.length > 0 ? [`[buffer]: ArrayBuffer { [byteLength]: ${shape.child(value.buffer.byteLength)} }`] : []),
  ];
}

/** @type {(prototype: any, print: (shape: Shape, item: any) => string) => (shape: Shape) => void} */
const collection = (prototype, print) => (shape) => {
  const size = Reflect.get(prototype, 'size', shape.value);
  shape.open = `${shape.title(`(${size})`)} {`;
  if (size === 0) return;
  shape.items = () => shape.limited(prototype[Symbol.iterator].call(shape.value), size, (item) => print(shape, item));
};

/** @param {Shape} shape */
function callable(shape) {
  const { value, kind, className, tag } = shape;
  const source = Function.prototype.toString.call(value);
  let label;
  if (/^class\b(?!\s*\()/.test(source) && source.endsWith('}')) {
    const parent = className === null ? '[null prototype]' : Object.getPrototypeOf(value).name;
    const names = [className !== 'Function' && className, tag].filter(Boolean).map((name) => ` [${name}]`);
    const name = (Object.hasOwn(value, 'name') && value.name) || '(anonymous)';
    label = `[class ${String(name)}${names.join('')}${parent ? ` extends ${parent}` : ''}]`;
  } else {
    const name = value.name === '' ? ' (anonymous)' : `: ${String(value.name)}`;
    label = `[${kind}${className === null ? ' (null prototype)' : ''}${name}]`;
    if (className !== null && className !== kind) label += ` ${className}`;
    if (tag) label += ` [${tag}]`;
  }
  shape.setLabel(label, 'special');
}

/** @type {(shape: Shape, text: string) => string} */
function literal(shape, text) {
  const title = shape.title();
  return title === shape.kind ? text : `${title} ${text}`;
}

/** @type {(type: { prototype: { valueOf(): unknown } }) => (shape: Shape) => void} */
const boxed = (type) => (shape) => {
  const { kind, className, tag, printer } = shape;
  const primitive = printer.inspect(type.prototype.valueOf.call(shape.value), {});
  const subclass = className === kind ? '' : ` (${className ?? 'null prototype'})`;
  const label = `[${kind}${subclass}: ${primitive}]${tag ? ` [${tag}]` : ''}`;
  shape.setLabel(label, kind.toLowerCase());
};

/** @type {(items: (shape: Shape) => string[]) => (shape: Shape) => void} */
const holding = (items) => (shape) => {
  shape.open = `${shape.title()} {`;
  shape.items = () => items(shape);
};

const arrayBuffer = holding((shape) => {
  const { value, printer, limit } = shape;
  if (value.detached) return [printer.style('(detached)', 'special'), ...shape.getters(['byteLength'])];
  const bytes = new Uint8Array(value);
  const hex = Array.from(bytes.subarray(0, limit), (byte) => byte.toString(16).padStart(2, '0')).join(' ');
  const rest = bytes.length > limit ? ` ... ${counted(bytes.length - limit, 'more byte')}` : '';
  return [`${printer.style('[Uint8Contents]', 'special')}: <${hex}${rest}>`, ...shape.getters(['byteLength'])];
});

const weakCollection = holding(({ printer }) => [printer.style('<items unknown>', 'special')]);

/** @param {Shape} shape */
function iterator(shape) {
  const { value, printer, level } = shape;
  const [gives, rest] = restOfIterator(value) ?? ['keys', []];
  /** @param {[unknown, unknown]} pair */
  const print = (pair) => {
    if (gives !== 'entries') return shape.child(pair[gives === 'keys' ? 0 : 1]);
    const parts = pair.map((part) => shape.child(part));
    return printer.group('[', parts, ']', level + 1);
  };
  shape.open = `[${gives === 'entries' ? shape.kind.replace('Iterator', 'Entries') : shape.kind}] {`;
  shape.items = () => shape.limited(rest, rest.length, print);
}

const promise = holding((shape) => {
  const [index, value] = promiseState(shape.value);
  const state = ['pending', 'fulfilled', 'rejected'][index];
  const mark = shape.printer.style(`<${state}>`, 'special');
  if (state === 'pending') return [mark];
  return [state === 'rejected' ? `${mark} ${shape.child(value)}` : shape.child(value)];
});

/** @param {Shape} shape */
function plain(shape) {
  if (shape.value instanceof Error) return SHAPES.Error(shape);
  if (shape.className !== 'Object' || shape.tag) shape.open = `${shape.title()} {`;
  return Symbol.toStringTag in shape.value ? require('./web.js').webShape(shape) : undefined;
}

/** @type {Record<string, (shape: Shape) => void>} */
const SHAPES = {
  Arguments: (shape) => (shape.open = '[Arguments] {'),
  Array: array,
  ArrayBuffer: arrayBuffer,
  BigInt: boxed(BigInt),
  Boolean: boxed(Boolean),
  DataView: holding((shape) => shape.getters(['byteLength', 'byteOffset', 'buffer'])),
  Date(shape) {
    const date = new Date(Date.prototype.getTime.call(shape.value));
    shape.setLabel(literal(shape, date.toJSON() ?? 'Invalid Date'), 'date');
  },
  Error: (shape) => require('./error.js').errorShape(shape),
  Map: collection(Map.prototype, (shape, [key, value]) => `${shape.child(key)} => ${shape.child(value)}`),
  'Map Iterator': iterator,
  Module: holding(() => []),
  Number: boxed(Number),
  Promise: promise,
  RegExp(shape) {
    shape.label = shape.printer.style(literal(shape, String(new RegExp(shape.value))), 'regexp');
    shape.summary = shape.label;
  },
  Set: collection(Set.prototype, (shape, item) => shape.child(item)),
  'Set Iterator': iterator,
  SharedArrayBuffer: arrayBuffer,
  String: boxed(String),
  Symbol: boxed(Symbol),
  WeakMap: weakCollection,
  WeakSet: weakCollection,
};

/** @type {(value: object, printer: Printer, level: number) => Shape} */
function shapeOf(value, printer, level) {
  const kind = /** @type {string} */ (classOf(value));
  const shape = new Shape(value, kind, printer, level);
  if (typeof value === 'function') callable(shape);
  else (SHAPES[kind] ?? (ArrayBuffer.isView(value) ? typedArray : plain))(shape);
  return shape;
}

module.exports = { Shape, arrayShape: array, shapeOf };
