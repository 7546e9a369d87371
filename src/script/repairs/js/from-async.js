'use strict';
// QuickJS's `Array.fromAsync` counts microtasks its own way, and closes an iterator even at its end, without waiting.

const { checkResult, open } = require('./iteration.js');

const { apply } = Reflect;

/** @type {(Result: any, items: unknown, map: Function | undefined, thisArg: unknown) => Promise<unknown>} */
async function collect(Result, items, map, thisArg) {
  const result = typeof Result === 'function' ? new Result() : [];
  const iterator = open(items);
  const { next } = iterator;
  let length = 0;
  try {
    for (let step; !(step = checkResult(await apply(next, iterator, []))).done; length++) {
      const value = map ? await apply(map, thisArg, [step.value, length]) : step.value;
      Object.defineProperty(result, length, { value, writable: true, enumerable: true, configurable: true });
    }
  } catch (error) {
    try {
      if (iterator.return) await iterator.return();
    } catch {
      // The failure that closes it is the one to report.
    }
    throw error;
  }
  result.length = length;
  return result;
}

/** @type {(fromAsync: Function, Result: unknown, items: any, map?: any, thisArg?: unknown) => unknown} */
function replacement(fromAsync, Result, items, map, thisArg) {
  const isIterable = Symbol.asyncIterator in Object(items) || Symbol.iterator in Object(items);
  if (isIterable && (map === undefined || typeof map === 'function')) return collect(Result, items, map, thisArg);
  return apply(fromAsync, Result, [items, map, thisArg]);
}

module.exports = { replacement };
