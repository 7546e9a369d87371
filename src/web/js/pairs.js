'use strict';

/**
 * Gives a class that has `entries()` the rest of WebIDL's iteration over pairs.
 * @template V
 * @param {{ entries(): IterableIterator<[string, V]> }} prototype
 */
function definePairIteration(prototype) {
  const { entries } = prototype;
  Object.assign(prototype, {
    *keys() {
      for (const [key] of entries.call(this)) yield key;
    },
    *values() {
      for (const [, value] of entries.call(this)) yield value;
    },
    /**
     * @param {Function} callback
     * @param {unknown} [thisArg]
     */
    forEach(callback, thisArg = undefined) {
      for (const [key, value] of entries.call(this)) Reflect.apply(callback, thisArg, [value, key, this]);
    },
  });
  Object.defineProperty(prototype, Symbol.iterator, { value: entries, writable: true, configurable: true });
}

module.exports = { definePairIteration };
