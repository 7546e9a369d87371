'use strict';
// Chromium's `Promise.try` hands back a promise that its callback returns. QuickJS's, like Node's, adopts it.

const { dialect } = require('native:repairs');

const { resolve, reject } = Promise;
const { apply } = Reflect;

/** @type {(original: Function, Species: unknown, callback: Function, ...args: unknown[]) => unknown} */
function replacement(original, Species, callback, ...args) {
  if (dialect !== 'Chromium') return apply(original, Species, [callback, ...args]);
  if (typeof Species !== 'function') throw new TypeError('Promise.try called on non-object');
  let [settle, outcome] = [resolve, undefined];
  try {
    outcome = apply(callback, undefined, args);
  } catch (error) {
    [settle, outcome] = /** @type {any} */ ([reject, error]);
  }
  return apply(settle, Species, [outcome]);
}

module.exports = { replacement };
