'use strict';
// The random values of `crypto`. They are drawn at once, and a callback gets them when Node's would.

const { fill, trip } = require('native:fs');
const host = require('native:host');
const { nextTick, version } = require('native:node');
const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } = require('../../js/lib/errors.js');
const { validateFunction, validateInteger, validateNumber } = require('../../js/lib/validators.js');
const { buffers, bytesOf } = require('./bytes.js');

/** @import { Done } from 'native:fs' */

const MOST_BYTES = 2 ** 31 - 1;
const WIDEST_RANGE = 2 ** 48 - 1;
/** Node draws this many integers in one trip through the pool. */
const INTEGERS_A_TRIP = 1024;

let integersLeft = 0;
/** @type {(() => void)[]} The callers that wait for that trip. */
const waiting = [];

/** @type {(size: number, callback: Done, result: unknown) => void} */
function deliver(size, callback, result) {
  if (size === 0 && version !== 10) callback(null, result);
  else trip(() => callback(null, result));
}

/** @type {(size: any, callback?: Done) => any} */
function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MOST_BYTES);
  if (callback !== undefined) validateFunction(callback, 'callback');
  const bytes = buffers().from(host.randomBytes(Math.floor(size)).buffer);
  return callback ? deliver(bytes.length, callback, bytes) : bytes;
}

/**
 * The bytes that a call asks to have filled.
 * @type {(buffer: any, offset?: number, size?: number) => Uint8Array}
 */
function partOf(buffer, offset = 0, size = undefined) {
  const view = buffer instanceof ArrayBuffer ? new Uint8Array(buffer) : buffer;
  if (!ArrayBuffer.isView(view)) throw ERR_INVALID_ARG_TYPE('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const unit = Reflect.get(view, 'BYTES_PER_ELEMENT') ?? 1;
  validateInteger(offset, 'offset', 0, view.byteLength / unit);
  validateInteger((size ??= view.byteLength / unit - offset), 'size', 0, view.byteLength / unit - offset);
  return bytesOf(view, offset * unit, size * unit);
}

/** @type {(buffer: unknown, offset?: number, size?: number) => unknown} */
function randomFillSync(buffer, offset, size) {
  const part = partOf(buffer, offset, size);
  part.set(randomBytes(part.length));
  return buffer;
}

/** @type {(buffer: unknown, ...rest: any[]) => void} An optional offset and size come before the callback. */
function randomFill(buffer, ...rest) {
  const callback = rest.pop();
  validateFunction(callback, 'callback');
  const part = partOf(buffer, rest[0], rest[1]);
  if (part.length === 0) deliver(0, callback, buffer);
  else fill((error) => callback(error, buffer), part, randomBytes(part.length));
}

/** @type {(min: any, max: any) => number} */
function drawInteger(min, max) {
  for (const [name, value] of Object.entries({ min, max })) {
    if (!Number.isSafeInteger(value)) throw ERR_INVALID_ARG_TYPE(name, 'a safe integer', value);
  }
  const range = max - min;
  if (range <= 0) throw ERR_OUT_OF_RANGE('max', `greater than the value of "min" (${min})`, max);
  if (range > WIDEST_RANGE) throw ERR_OUT_OF_RANGE('max - min', `<= ${WIDEST_RANGE}`, range);
  // Values past the last whole multiple of the range would favour the low results.
  let value;
  do value = randomBytes(6).readUIntBE(0, 6);
  while (value >= WIDEST_RANGE - (WIDEST_RANGE % range));
  return min + (value % range);
}

function restock() {
  integersLeft = INTEGERS_A_TRIP;
  waiting.splice(0).forEach((retry) => retry());
}

/** @type {(callback: Function, value: number) => void} */
function deliverInteger(callback, value) {
  if (integersLeft > 0) {
    integersLeft--;
    nextTick(callback, undefined, value);
  } else if (waiting.push(() => deliverInteger(callback, value)) === 1) {
    trip(restock);
  }
}

/** @param {any[]} args An optional least value, a bound, and an optional callback. */
function randomInt(...args) {
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const value = args[1] === undefined ? drawInteger(0, args[0]) : drawInteger(args[0], args[1]);
  if (callback) return deliverInteger(callback, value);
  integersLeft = (integersLeft || INTEGERS_A_TRIP) - 1;
  return value;
}

module.exports = { randomBytes, randomFill, randomFillSync, randomInt };
