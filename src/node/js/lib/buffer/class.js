'use strict';
// `Buffer`, and the ways to make one. Its methods are in methods.js and numbers.js.

const { classOf } = require('native:inspect');
const { compareBytes, utf8Length } = require('native:text');
const { untransferable } = require('../../../../web/js/untransferable.js');
const { validateArray, validateInteger, validateNumber } = require('../validators.js');
const { encodingNamed, findEncoding } = require('./encodings.js');
const { methods, validateBytes } = require('./methods.js');
const { defineNumberMethods } = require('./numbers.js');

const MAX_LENGTH = Number.MAX_SAFE_INTEGER;

/**
 * Makes a Buffer from a Uint8Array's arguments, with no checks. `Buffer` itself must be callable without `new`.
 * @type {any}
 */
const FastBuffer = class extends Uint8Array {};

/** @type {any} */
const Buffer = function (/** @type {any} */ value, /** @type {any} */ second, /** @type {any} */ third) {
  return typeof value === 'number' ? alloc(value) : from(value, second, third);
};

/** @type {(value: unknown) => boolean} */
const isArrayBuffer = (value) => classOf(value) === 'ArrayBuffer' || classOf(value) === 'SharedArrayBuffer';

/**
 * A Buffer over the same memory as `view`.
 * @type {(view: ArrayBufferView) => any}
 */
const asBuffer = (view) =>
  view instanceof FastBuffer ? view : new FastBuffer(view.buffer, view.byteOffset, view.byteLength);

/** The memory that small Buffers are being cut from, and how much of it is taken. */
let pool = new ArrayBuffer(0);
let poolUsed = 0;

/** @param {number} size */
const fitsThePool = (size) => size > 0 && size < Buffer.poolSize >>> 1;

/**
 * As in Node, small Buffers share their `buffer`, so a script that forgets `byteOffset` sees its neighbours' bytes.
 * @param {number} size A whole number.
 */
function allocate(size) {
  if (!fitsThePool(size)) return new FastBuffer(size);
  if (poolUsed + size > pool.byteLength) {
    [pool, poolUsed] = [new ArrayBuffer(Buffer.poolSize), 0];
    untransferable.add(pool);
  }
  const buffer = new FastBuffer(pool, poolUsed, size);
  // The next starts where a view of any type can.
  poolUsed += Math.ceil(size / 8) * 8;
  return buffer;
}

/** @type {(text: string, encoding: string) => any} */
function fromString(text, encoding) {
  const bytes = new FastBuffer(encodingNamed(encoding).encode(text));
  if (!fitsThePool(bytes.length)) return bytes;
  const buffer = allocate(bytes.length);
  buffer.set(bytes);
  return buffer;
}

/** @type {(value: any, encodingOrOffset?: any, length?: any) => any} */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    const name = typeof encodingOrOffset === 'string' && encodingOrOffset ? encodingOrOffset : 'utf8';
    return fromString(value, name);
  }
  const buffer = typeof value === 'object' && value !== null && fromObject(value, encodingOrOffset, length);
  if (buffer) return buffer;
  const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
  throw require('../errors.js').ERR_INVALID_ARG_TYPE('first argument', expected, value);
}

/** @type {(value: any, encodingOrOffset?: any, length?: any) => any} */
function fromObject(value, encodingOrOffset, length) {
  if (isArrayBuffer(value)) return fromArrayBuffer(value, +encodingOrOffset || 0, length);
  const inner = value.valueOf?.();
  if (inner && inner !== value && (typeof inner === 'string' || typeof inner === 'object')) {
    return from(inner, encodingOrOffset, length);
  }
  if (value.length !== undefined || ArrayBuffer.isView(value)) {
    const buffer = allocate(typeof value.length === 'number' && value.length > 0 ? Math.floor(value.length) : 0);
    if (buffer.length > 0) buffer.set(value);
    return buffer;
  }
  if (value.type === 'Buffer' && Array.isArray(value.data)) return from(value.data);
  const primitive = value[Symbol.toPrimitive]?.('string');
  return typeof primitive === 'string' && from(primitive, encodingOrOffset);
}

/** @type {(memory: ArrayBuffer, offset: number, length: any) => any} */
function fromArrayBuffer(memory, offset, length) {
  const room = memory.byteLength - offset;
  if (room < 0 || length > room) throw require('./methods.js').outOfBounds(room < 0 ? 'offset' : 'length');
  return new FastBuffer(memory, offset, length === undefined ? room : length > 0 ? length : 0);
}

/** @type {(size: number, fill?: unknown, encoding?: string) => any} */
function alloc(size, fill, encoding) {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  const buffer = new FastBuffer(size);
  return fill === undefined || size === 0 ? buffer : buffer.fill(fill, 0, size, encoding);
}

/** @type {(list: Uint8Array[], length?: number) => any} */
function concat(list, length) {
  validateArray(list, 'list');
  if (list.length === 0) return new FastBuffer(0);
  let total = 0;
  for (let i = 0; i < list.length; i++) {
    if (!(list[i] instanceof Uint8Array)) validateBytes(list[i], `list[${i}]`);
    total += list[i].length;
  }
  if (length !== undefined) validateInteger(length, 'length', 0, MAX_LENGTH);
  const buffer = allocate(length ?? total);
  for (let i = 0, at = 0; i < list.length && at < buffer.length; at += list[i++].length) {
    buffer.set(at + list[i].length > buffer.length ? list[i].subarray(0, buffer.length - at) : list[i], at);
  }
  return buffer;
}

/** @type {(value: any, name?: string) => number} */
function byteLength(value, name) {
  if (typeof value === 'string') {
    const encoding = name === undefined ? undefined : findEncoding(name);
    return !encoding || encoding.name === 'utf8' ? utf8Length(value) : encoding.encode(value).byteLength;
  }
  if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
  throw require('../errors.js').ERR_INVALID_ARG_TYPE('string', ['string', 'Buffer', 'ArrayBuffer'], value);
}

Buffer.prototype = FastBuffer.prototype;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: FastBuffer, configurable: true });
Object.assign(Buffer.prototype, methods, { constructor: Buffer });
defineNumberMethods(Buffer.prototype);

Object.assign(Buffer, {
  poolSize: 65536,
  from,
  alloc,
  concat,
  byteLength,
  /** @type {(size: number) => any} */
  allocUnsafe(size) {
    validateNumber(size, 'size', 0, MAX_LENGTH);
    return allocate(Math.floor(size));
  },
  /** @type {(size: number) => any} */
  allocUnsafeSlow: (size) => alloc(size),
  /** @type {(...bytes: number[]) => any} */
  of: (...bytes) => new FastBuffer(bytes),
  /** @type {(view: Uint8Array, offset?: number, length?: number) => any} */
  copyBytesFrom: (view, offset = 0, length = Infinity) => from(asBuffer(view.subarray(offset, offset + length))),
  /** @type {(value: unknown) => boolean} */
  isBuffer: (value) => value instanceof FastBuffer,
  /** @type {(name: unknown) => boolean} */
  isEncoding: (name) => typeof name === 'string' && findEncoding(name) !== undefined,
  /** @type {(a: Uint8Array, b: Uint8Array) => number} */
  compare(a, b) {
    validateBytes(a, 'buf1');
    validateBytes(b, 'buf2');
    return compareBytes(a, b);
  },
});

module.exports = { Buffer, FastBuffer, MAX_LENGTH, asBuffer };
