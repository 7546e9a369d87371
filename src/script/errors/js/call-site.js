'use strict';
// The frames that a script's own `Error.prepareStackTrace` is given.

/**
 * QuickJS does not keep a frame's `this` or function, so these answer as V8 does for strict code.
 * @param {string} text
 * @param {string | undefined} name
 * @param {boolean} isConstructor
 * @param {string} file
 * @param {number} line
 * @param {number} column
 */
module.exports = (text, name, isConstructor, file, line, column) => ({
  getColumnNumber: () => column,
  getEvalOrigin: () => undefined,
  getFileName: () => file,
  getFunction: () => undefined,
  getFunctionName: () => name ?? null,
  getLineNumber: () => line,
  getMethodName: () => null,
  getPromiseIndex: () => null,
  getScriptNameOrSourceURL: () => file,
  getThis: () => undefined,
  getTypeName: () => null,
  isAsync: () => false,
  isConstructor: () => isConstructor,
  isEval: () => file === '<anonymous>',
  isNative: () => false,
  isPromiseAll: () => false,
  isToplevel: () => !isConstructor,
  toString: () => text,
});
