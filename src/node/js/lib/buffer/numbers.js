'use strict';
// Buffer's `readUInt32BE`, `writeDoubleLE` and the like.

const { validateInteger, validateNumber } = require('../validators.js');
const { outOfBounds } = require('./methods.js');

/** @typedef {(buffer: Uint8Array, offset: number, size: number, isLittle: boolean, isSigned: boolean) => any} Reader */
/** @typedef {(buffer: Uint8Array, value: any, ...rest: [number, number, boolean, boolean]) => number} Writer */

/** @type {any} Floats and 64-bit integers pass through here, always little-endian. */
const scratch = new DataView(new ArrayBuffer(8));

/** @type {(buffer: Uint8Array, offset: number, size: number) => void} */
function checkOffset(buffer, offset, size) {
  if (typeof offset === 'number' && buffer[offset] !== undefined && offset + size <= buffer.length) return;
  validateInteger(offset, 'offset', -Infinity, Infinity);
  if (buffer.length < size) throw outOfBounds();
  throw require('../errors.js').ERR_OUT_OF_RANGE('offset', `>= 0 and <= ${buffer.length - size}`, offset);
}

/** @type {(value: number | bigint, size: number, isSigned: boolean) => void} */
function checkValue(value, size, isSigned) {
  const bits = size * 8 - (isSigned ? 1 : 0);
  const limit = 2 ** bits;
  if (!(value >= limit || value < (isSigned ? -limit : 0))) return;
  const n = size === 8 ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range =
    size > 4
      ? `>= ${isSigned ? `-(${power})` : `0${n}`} and < ${power}`
      : `>= ${isSigned ? -limit : 0} and <= ${limit - 1}`;
  throw require('../errors.js').ERR_OUT_OF_RANGE('value', range, value);
}

/** @type {Reader} */
function readInteger(buffer, offset, size, isLittle, isSigned) {
  checkOffset(buffer, offset, size);
  let value = 0;
  for (let i = 0; i < size; i++) value = value * 256 + buffer[offset + (isLittle ? size - 1 - i : i)];
  return isSigned && value >= 2 ** (size * 8 - 1) ? value - 2 ** (size * 8) : value;
}

/** @type {Writer} */
function writeInteger(buffer, value, offset, size, isLittle, isSigned) {
  checkValue(+value, size, isSigned);
  checkOffset(buffer, offset, size);
  for (let i = 0, rest = Math.trunc(value); i < size; i++, rest = Math.floor(rest / 256)) {
    buffer[offset + (isLittle ? i : size - 1 - i)] = rest;
  }
  return offset + size;
}

/**
 * @param {string} type as `DataView` names it
 * @returns {[Reader, Writer]}
 */
const throughScratch = (type) => [
  (buffer, offset, size, isLittle) => {
    checkOffset(buffer, offset, size);
    for (let i = 0; i < size; i++) scratch.setUint8(i, buffer[offset + i]);
    return scratch[`get${type}`](0, isLittle);
  },
  (buffer, value, offset, size, isLittle, isSigned) => {
    if (type.startsWith('Big')) checkValue(value, size, isSigned);
    checkOffset(buffer, offset, size);
    scratch[`set${type}`](0, value, isLittle);
    for (let i = 0; i < size; i++) buffer[offset + i] = scratch.getUint8(i);
    return offset + size;
  },
];

/** @param {number} size */
function checkedSize(size) {
  validateNumber(size, 'byteLength');
  if (Number.isInteger(size) && size >= 1 && size <= 6) return size;
  throw require('../errors.js').ERR_OUT_OF_RANGE(
    'byteLength',
    Number.isInteger(size) ? '>= 1 and <= 6' : 'an integer',
    size,
  );
}

/** @param {any} prototype */
function defineNumberMethods(prototype) {
  /**
   * @param {string} type
   * @param {number} fixedSize 0 if each call gives the size
   * @param {[Reader, Writer]} access
   */
  function define(type, fixedSize, [read, write]) {
    const isSigned = !type.includes('UInt');
    for (const order of fixedSize === 1 ? [''] : ['LE', 'BE']) {
      const isLittle = order === 'LE';
      const alias = type.replace('UInt', 'Uint') + order;
      prototype[`read${type}${order}`] = prototype[`read${alias}`] = function (offset = 0, size = NaN) {
        return read(this, offset, fixedSize || checkedSize(size), isLittle, isSigned);
      };
      prototype[`write${type}${order}`] = prototype[`write${alias}`] = function (value = NaN, offset = 0, size = NaN) {
        return write(this, value, offset, fixedSize || checkedSize(size), isLittle, isSigned);
      };
    }
  }

  for (const type of ['Int', 'UInt']) {
    for (const size of [0, 1, 2, 4]) define(type + (size * 8 || ''), size, [readInteger, writeInteger]);
  }
  define('Float', 4, throughScratch('Float32'));
  define('Double', 8, throughScratch('Float64'));
  define('BigInt64', 8, throughScratch('BigInt64'));
  define('BigUInt64', 8, throughScratch('BigUint64'));
}

module.exports = { defineNumberMethods };
