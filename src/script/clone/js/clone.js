'use strict';
// Takes the standard classes apart for structured clone, and puts them together again.

const { classOf, tracksLength } = require('native:inspect');

const TypedArray = Object.getPrototypeOf(Uint8Array);

/** @type {Record<string, ErrorConstructor>} */
const ERRORS = Object.assign(Object.create(null), {
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
});

/** @type {Record<string, { prototype: { valueOf(): unknown } }>} */
const BOXES = { BigInt, Boolean, Number, String };

/** @type {Record<string, new (...parts: any[]) => object>} */
const CLASSES = {
  BigInt64Array,
  BigUint64Array,
  DataView,
  Date,
  Float16Array,
  Float32Array,
  Float64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Map,
  RegExp,
  Set,
  Uint8Array,
  Uint8ClampedArray,
  Uint16Array,
  Uint32Array,
};

/**
 * Reads through the standard getters, which a subclass may hide.
 * @param {{ prototype: object }} type
 * @param {object} object
 * @param {string[]} names
 */
const slots = (type, object, names) => names.map((name) => Reflect.get(type.prototype, name, object));

/**
 * The arguments that make such a view. One that is given no length tracks its buffer's.
 * @type {(type: { prototype: object }, view: object, length: string) => unknown[]}
 */
const extentOf = (type, view, length) =>
  slots(type, view, ['buffer', 'byteOffset', ...(tracksLength(view) ? [] : [length])]);

/**
 * Whether the view's buffer has shrunk or gone from under it.
 * @type {(kind: string, view: object) => boolean}
 */
function isOutOfBounds(kind, view) {
  try {
    if (kind === 'DataView') slots(DataView, view, ['byteLength']);
    else TypedArray.prototype.at.call(view, 0);
    return false;
  } catch {
    return true;
  }
}

/**
 * The arguments for `create` and the contents for `fill`, or undefined if the object cannot be cloned.
 * @param {string} kind The engine's name for its class.
 * @param {any} object
 * @returns {[unknown[], unknown[]] | undefined}
 */
function split(kind, object) {
  if (ArrayBuffer.isView(object) && isOutOfBounds(kind, object)) return undefined;
  switch (kind) {
    case 'Map': {
      /** @type {unknown[]} */
      const contents = [];
      Map.prototype.forEach.call(object, (value, key) => contents.push(key, value));
      return [[kind], contents];
    }
    case 'Set':
      return [[kind], [...Set.prototype.values.call(object)]];
    case 'Date':
      return [[kind, Date.prototype.getTime.call(object)], []];
    case 'RegExp':
      return [[kind, ...slots(RegExp, object, ['source', 'flags'])], []];
    case 'DataView':
      return [[kind, ...extentOf(DataView, object, 'byteLength')], []];
    case 'Error':
      return splitError(object);
  }
  if (Object.hasOwn(BOXES, kind)) return [['Box', BOXES[kind].prototype.valueOf.call(object)], []];
  if (ArrayBuffer.isView(object)) return [[kind, ...extentOf(TypedArray, object, 'length')], []];
  return undefined;
}

/**
 * @param {Error} error
 * @returns {[unknown[], unknown[]]}
 */
function splitError(error) {
  /** @param {string} name */
  const ownValue = (name) => {
    const property = Object.getOwnPropertyDescriptor(error, name);
    return property && 'value' in property ? [property.value] : [];
  };
  const [message] = ownValue('message').map((value) => `${value}`);
  const { name, stack } = error;
  return [['Error', `${name}`, message, typeof stack === 'string' ? stack : undefined], ownValue('cause')];
}

/**
 * @param {string} kind
 * @param {any[]} parts
 * @returns {object}
 */
function create(kind, ...parts) {
  if (kind === 'Box') return Object(parts[0]);
  if (kind !== 'Error') return new CLASSES[kind](...parts);
  const [name, message, stack] = parts;
  const error = new (ERRORS[name] ?? Error)(message);
  error.stack = stack;
  return error;
}

/**
 * Contents come after creation, because they may lead back to the object.
 * @param {any} object
 * @param {unknown[]} contents
 */
function fill(object, contents) {
  switch (classOf(object)) {
    case 'Map':
      for (let i = 0; i < contents.length; i += 2) object.set(contents[i], contents[i + 1]);
      break;
    case 'Set':
      for (const value of contents) object.add(value);
      break;
    default:
      Object.defineProperty(object, 'cause', { value: contents[0], writable: true, configurable: true });
  }
}

/** @param {ArrayBuffer} buffer */
function resizableTo(buffer) {
  const [isResizable, maxByteLength] = slots(ArrayBuffer, buffer, ['resizable', 'maxByteLength']);
  return isResizable ? maxByteLength : undefined;
}

/** @param {SharedArrayBuffer} buffer */
const isGrowable = (buffer) => Reflect.get(SharedArrayBuffer.prototype, 'growable', buffer);

/**
 * @param {ArrayBuffer} fixed
 * @param {number} maxByteLength
 */
function resizable(fixed, maxByteLength) {
  const buffer = new ArrayBuffer(fixed.byteLength, { maxByteLength });
  new Uint8Array(buffer).set(new Uint8Array(fixed));
  return buffer;
}

/**
 * What V8 calls a value that it cannot clone.
 * @param {any} value
 */
function label(value) {
  if (typeof value === 'symbol') return value.toString();
  if (typeof value === 'function') return Function.prototype.toString.call(value);
  if (classOf(value) === 'Proxy') return '#<Object>';
  const name = value.constructor?.name;
  return name && classOf(value) !== 'Symbol' ? `#<${name}>` : Object.prototype.toString.call(value);
}

module.exports = { split, create, fill, isGrowable, resizable, resizableTo, label };
