'use strict';
// Chromium's `Promise.try` hands back a promise that its callback returns. QuickJS's, like Node's, adopts it.

const { dialect } = require('native:repairs');

const { resolve, reject } = Promise;
const { apply } = Reflect;

const methods = {
  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  try(callback, ...args) {
    if (typeof this !== 'function') throw new TypeError('Promise.try called on non-object');
    let [settle, outcome] = [resolve, undefined];
    try {
      outcome = apply(callback, undefined, args);
    } catch (error) {
      [settle, outcome] = /** @type {any} */ ([reject, error]);
    }
    return apply(settle, this, [outcome]);
  },
};
if (dialect === 'Chromium') Reflect.defineProperty(Promise, 'try', { value: methods.try });
