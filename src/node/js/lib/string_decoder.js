'use strict';
// Node's `string_decoder`: bytes to text, holding back a character that a chunk's end has cut.

const { Buffer, asBuffer } = require('./buffer/class.js');
const { encodingNamed } = require('./buffer/encodings.js');

const held = Symbol('held');

/** @param {Uint8Array} bytes */
function unfinishedUtf8(bytes) {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count];
    if ((byte & 0xc0) === 0x80) continue;
    // A first byte tells the sequence's length by its leading ones.
    const length = Math.clz32(~byte << 24);
    return length > count && length <= 4 ? count : 0;
  }
  return 0;
}

/** @param {Uint8Array} bytes */
function unfinishedUtf16(bytes) {
  const odd = bytes.length % 2;
  const endsInHighSurrogate = (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8;
  return odd + (endsInHighSurrogate ? 2 : 0);
}

/**
 * For each encoding that has them, how many of the last bytes must wait for more.
 * @type {Record<string, ((bytes: Uint8Array) => number) | undefined>}
 */
const UNFINISHED = {
  utf8: unfinishedUtf8,
  utf16le: unfinishedUtf16,
  base64: (bytes) => bytes.length % 3,
  base64url: (bytes) => bytes.length % 3,
};

/**
 * Not a class, because older code inherits with `StringDecoder.call(this)`.
 * @type {any}
 */
const StringDecoder = /** @this {any} */ function (/** @type {string} */ encoding) {
  this.encoding = encodingNamed(encoding || 'utf8').name;
  this[held] = null;
};

/** @param {any} chunk */
StringDecoder.prototype.write = function (chunk) {
  if (typeof chunk === 'string') return chunk;
  if (!ArrayBuffer.isView(chunk)) {
    throw require('./errors.js').ERR_INVALID_ARG_TYPE('buf', ['Buffer', 'TypedArray', 'DataView'], chunk);
  }
  const bytes = this[held] ? Buffer.concat([this[held], asBuffer(chunk)]) : asBuffer(chunk);
  const whole = bytes.length - (UNFINISHED[this.encoding]?.(bytes) ?? 0);
  this[held] = whole < bytes.length ? Buffer.from(bytes.subarray(whole)) : null;
  return this[held] ? bytes.toString(this.encoding, 0, whole) : bytes.toString(this.encoding);
};

/** @param {unknown} [chunk] */
StringDecoder.prototype.end = function (chunk) {
  const text = (chunk === undefined ? '' : this.write(chunk)) + (this[held]?.toString(this.encoding) ?? '');
  this[held] = null;
  return text;
};

module.exports = { StringDecoder };
