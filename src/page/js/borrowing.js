'use strict';

// A window's function that is called on another window serves that one. Libraries take `fetch` or a timer from a new
// iframe in this way, to get one that nobody has wrapped.

const { builtinOfWindow } = require('native:page');

/**
 * Calls the function that `module` exports in the realm of `receiver`, which must be a window.
 * @type {(receiver: unknown, module: string, name: string, args: ArrayLike<unknown>) => any}
 */
function callInWindow(receiver, module, name, args) {
  const exports = builtinOfWindow(receiver, module);
  if (exports === undefined) throw new TypeError('Illegal invocation');
  return Reflect.apply(exports[name], receiver, args);
}

module.exports = { callInWindow };
