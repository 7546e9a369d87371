'use strict';

const { randomBytes } = require('native:host');
const { classOf } = require('native:inspect');
const { DOMException } = require('./dom_exception.js');
const { INTERNAL, defineInterface, requireInternal } = require('./webidl.js');

const MAX_BYTES = 65536;

class Crypto {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  /**
   * @template {ArrayBufferView} T
   * @param {T} array
   */
  getRandomValues(array) {
    if (!ArrayBuffer.isView(array)) throw new TypeError("The argument is not of type 'ArrayBufferView'.");
    if (!/int/i.test(`${classOf(array)}`)) {
      throw new DOMException('The array is not of an integer type.', 'TypeMismatchError');
    }
    if (array.byteLength > MAX_BYTES) {
      throw new DOMException(`The array is longer than ${MAX_BYTES} bytes.`, 'QuotaExceededError');
    }
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength).set(randomBytes(array.byteLength));
    return array;
  }

  randomUUID() {
    const bytes = randomBytes(16);
    bytes[6] = (bytes[6] & 0x0f) | 0x40; // version 4
    bytes[8] = (bytes[8] & 0x3f) | 0x80; // RFC 9562's variant
    return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }
}

defineInterface(Crypto);

module.exports = { Crypto, crypto: new Crypto(INTERNAL) };
