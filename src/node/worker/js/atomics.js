'use strict';
// `Atomics`, with a `wait` that may block any thread, as Node's does.

const native = require('native:atomics');

const { Atomics } = native;
const { load, notify: checkNotify } = Atomics;

/** @type {(array: any, index: any) => Uint8Array} */
const cellOf = (array, index) =>
  new Uint8Array(array.buffer, array.byteOffset + (Math.trunc(index) || 0) * array.BYTES_PER_ELEMENT, 1);

/** @type {(array: any, index: number, value: any, timeout?: number) => string} */
function wait(array, index, value, timeout) {
  checkNotify(array, index, 0);
  if (!(array.buffer instanceof SharedArrayBuffer)) throw new TypeError('Atomics.wait needs a shared typed array.');
  const expected = array instanceof Int32Array ? value | 0 : BigInt.asIntN(64, value);
  const millis = Number.isNaN(Number(timeout)) ? Infinity : Number(timeout);
  return native.wait(cellOf(array, index), () => load(array, index) === expected, millis);
}

/** @type {(array: any, index: number, count?: number) => number} */
function notify(array, index, count) {
  checkNotify(array, index, 0);
  return native.notify(cellOf(array, index), count === undefined ? Infinity : Number(count));
}

module.exports = Object.assign(Atomics, { notify, wait });
