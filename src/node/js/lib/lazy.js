'use strict';
// Exports that cost nothing until they are used.

/**
 * Each property is loaded when first read, and can be replaced like a plain one.
 * @param {object} target
 * @param {Record<string, () => unknown>} loaders
 */
function defineLazily(target, loaders) {
  for (const [name, load] of Object.entries(loaders)) {
    /** @param {unknown} value */
    const set = (value) => (Object.defineProperty(target, name, { value, writable: true }), value);
    Object.defineProperty(target, name, { get: () => set(load()), set, enumerable: true, configurable: true });
  }
}

module.exports = { defineLazily };
