'use strict';
// What a Buffer can do with text and with other bytes.

const { compareBytes, findBytes } = require('native:text');
const { validateInteger, validateNumber, validateString } = require('../validators.js');
const { encodingNamed } = require('./encodings.js');

const errors = () => require('../errors.js');
const { fill, indexOf, lastIndexOf, subarray } = Uint8Array.prototype;
const limits = { INSPECT_MAX_BYTES: 50 };

/** @type {(value: unknown, name: string) => void} */
function validateBytes(value, name) {
  if (!(value instanceof Uint8Array)) throw errors().ERR_INVALID_ARG_TYPE(name, ['Buffer', 'Uint8Array'], value);
}

/** @param {string} [name] */
function outOfBounds(name) {
  const message = name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds';
  return errors().coded(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

/** @type {(string: string, encoding?: string) => Uint8Array} */
const encode = (string, encoding) => new Uint8Array(encodingNamed(encoding).encode(string));

/**
 * How many of `bytes` fit in `room` without cutting a character.
 * @type {(bytes: Uint8Array, room: number, encoding: string) => number}
 */
function wholeCharacters(bytes, room, encoding) {
  if (bytes.length <= room) return bytes.length;
  if (encoding === 'utf16le') return room - (room % 2);
  return encoding === 'utf8' ? require('../../../../web/js/encoding.js').wholeUtf8(bytes, room) : room;
}

/** @type {(buffer: Uint8Array, value: any, offset: any, encoding: any, isForward: boolean) => number} */
function search(buffer, value, offset, encoding, isForward) {
  if (typeof offset === 'string') [offset, encoding] = [undefined, offset];
  let start = Number.isNaN(+offset) ? (isForward ? 0 : buffer.length) : Math.trunc(offset);
  if (typeof value === 'number') return (isForward ? indexOf : lastIndexOf).call(buffer, value & 0xff, start);
  if (typeof value !== 'string' && !(value instanceof Uint8Array)) {
    throw errors().ERR_INVALID_ARG_TYPE('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }
  const needle = typeof value === 'string' ? encode(value, encoding) : value;
  if (start < 0) start += buffer.length;
  if (start < 0 && !isForward && needle.length > 0) return -1;
  return findBytes(buffer, needle, Math.min(Math.max(start, 0), buffer.length), isForward);
}

/** @type {ThisType<any> & Record<string | symbol, any>} */
const methods = {
  slice: subarray,

  /** @type {(encoding?: string, start?: any, end?: any) => string} */
  toString(encoding, start, end) {
    const { decode } = encodingNamed(encoding);
    if (start === undefined && end === undefined) return decode(this);
    return decode(subarray.call(this, start > 0 ? start : 0, end === undefined || end > 0 ? end : 0));
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  /** @type {(string: string, offset?: any, length?: any, encoding?: string) => number} */
  write(string, offset = 0, length = undefined, encoding = undefined) {
    if (typeof offset === 'string') [offset, encoding] = [0, offset];
    if (typeof length === 'string') [length, encoding] = [undefined, length];
    validateInteger(offset, 'offset', 0, this.length);
    if (length !== undefined) validateInteger(length, 'length', 0, this.length);
    if (typeof string !== 'string')
      throw errors().coded(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
    const { name } = encodingNamed(encoding || 'utf8');
    const bytes = encode(string, name);
    const count = wholeCharacters(bytes, Math.min(length ?? Infinity, this.length - offset), name);
    this.set(bytes.subarray(0, count), offset);
    return count;
  },

  /** @type {(value: any, offset?: any, end?: any, encoding?: string) => any} */
  fill(value, offset = 0, end = undefined, encoding = undefined) {
    end ??= this.length;
    if (typeof value === 'string' && typeof offset === 'string') [offset, encoding] = [0, offset];
    if (typeof value === 'string' && typeof end === 'string') [end, encoding] = [this.length, end];
    validateInteger(offset, 'offset', 0, Number.MAX_SAFE_INTEGER);
    validateInteger(end, 'end', 0, this.length);
    if (value === '' || (typeof value !== 'string' && !ArrayBuffer.isView(value))) {
      return fill.call(this, value, offset, end);
    }
    if (encoding) validateString(encoding, 'encoding');
    const pattern =
      typeof value === 'string'
        ? encode(value, encoding || 'utf8')
        : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    if (offset >= end) return this;
    if (pattern.length === 0) throw errors().ERR_INVALID_ARG_VALUE('value', value);
    if (pattern.length === 1) return fill.call(this, pattern[0], offset, end);
    const area = subarray.call(this, offset, end);
    area.set(pattern.subarray(0, area.length));
    for (let filled = pattern.length; filled < area.length; filled *= 2) area.copyWithin(filled, 0, filled);
    return this;
  },

  /** @type {(target: Uint8Array, targetStart?: number, sourceStart?: number, sourceEnd?: number) => number} */
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = Infinity) {
    validateBytes(target, 'target');
    const [at, start, end] = [targetStart, sourceStart, sourceEnd].map((index) => Math.floor(index) || 0);
    validateNumber(at, 'targetStart', 0);
    validateNumber(start, 'sourceStart', 0, this.length);
    validateNumber(end, 'sourceEnd', 0);
    const count = Math.min(Math.min(end, this.length) - start, target.length - at);
    if (count <= 0) return 0;
    target.set(subarray.call(this, start, start + count), at);
    return count;
  },

  /** @param {Uint8Array} other */
  equals(other) {
    validateBytes(other, 'otherBuffer');
    return this.length === other.length && compareBytes(this, other) === 0;
  },

  /** @type {(target: Uint8Array, targetStart?: number, targetEnd?: number, start?: number, end?: number) => number} */
  compare(target, targetStart = 0, targetEnd = target?.length, start = 0, end = undefined) {
    end ??= this.length;
    validateBytes(target, 'target');
    validateInteger(targetStart, 'targetStart', 0, Number.MAX_SAFE_INTEGER);
    validateInteger(targetEnd, 'targetEnd', 0, target.length);
    validateInteger(start, 'sourceStart', 0, Number.MAX_SAFE_INTEGER);
    validateInteger(end, 'sourceEnd', 0, this.length);
    return compareBytes(subarray.call(this, start, end), target.subarray(targetStart, targetEnd));
  },

  /** @type {(value: unknown, offset?: unknown, encoding?: string) => number} */
  indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  },

  /** @type {(value: unknown, offset?: unknown, encoding?: string) => number} */
  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },

  /** @type {(value: unknown, offset?: unknown, encoding?: string) => boolean} */
  includes(value, offset, encoding) {
    return search(this, value, offset, encoding, true) !== -1;
  },

  [Symbol.for('nodejs.util.inspect.custom')]() {
    const hex = this.toString('hex', 0, limits.INSPECT_MAX_BYTES).replace(/..(?!$)/g, '$& ');
    const rest = this.length - limits.INSPECT_MAX_BYTES;
    return `<${this.constructor.name} ${hex}${rest > 0 ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : ''}>`;
  },
};
methods.toLocaleString = methods.toString;

for (const width of [2, 4, 8]) {
  methods[`swap${width * 8}`] = function () {
    if (this.length % width !== 0) {
      const message = `Buffer size must be a multiple of ${width * 8}-bits`;
      throw errors().coded(RangeError, 'ERR_INVALID_BUFFER_SIZE', message);
    }
    for (let at = 0; at < this.length; at += width) subarray.call(this, at, at + width).reverse();
    return this;
  };
}

module.exports = { limits, methods, outOfBounds, validateBytes };
