'use strict';
// Data on its way to and from Rust, which takes bytes or UTF-8 text. Buffer loads only if something else is needed.

/** @type {any} */
let loaded;

/** Node's Buffer class. */
const buffers = () => (loaded ??= require('../../js/lib/buffer/class.js').Buffer);

/** @param {unknown} encoding */
const isUtf8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/**
 * @param {ArrayBufferView} view
 * @param {number} [offset]
 * @param {number} [length]
 */
const bytesOf = (view, offset = 0, length = view.byteLength - offset) =>
  new Uint8Array(view.buffer, view.byteOffset + offset, length);

/**
 * @param {unknown} data
 * @param {unknown} encoding
 * @param {string} name What the caller calls the argument.
 * @returns {string | Uint8Array}
 */
function toData(data, encoding, name) {
  if (typeof data === 'string') return !encoding || isUtf8(encoding) ? data : buffers().from(data, encoding);
  if (ArrayBuffer.isView(data)) return bytesOf(data);
  throw require('../../js/lib/errors.js').ERR_INVALID_ARG_TYPE(
    name,
    ['string', 'Buffer', 'TypedArray', 'DataView'],
    data,
  );
}

/**
 * @param {any} buffer
 * @param {unknown} encoding
 */
const encoded = (buffer, encoding) => (encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer);

/**
 * @param {string | Uint8Array | (string | Uint8Array)[]} data
 * @returns {number}
 */
function byteLength(data) {
  if (Array.isArray(data)) return data.reduce((sum, part) => sum + byteLength(part), 0);
  return typeof data === 'string' ? buffers().byteLength(data) : data.length;
}

module.exports = { buffers, byteLength, bytesOf, encoded, isUtf8, toData };
