'use strict';
// QuickJS gives the error of `Promise.any` no message and no stack. They are added on its way to the promise.

const { captureStackTrace } = /** @type {{ captureStackTrace(error: object): void }} */ (
  /** @type {unknown} */ (Error)
);

/** @param {unknown} error */
function complete(error) {
  if (Error.isError(error) && !Object.hasOwn(error, 'stack')) {
    Object.defineProperty(error, 'message', {
      value: 'All promises were rejected',
      writable: true,
      configurable: true,
    });
    captureStackTrace(error);
  }
  return error;
}

/** @type {(any: Function, Species: any, promises: Iterable<unknown>) => unknown} */
function replacement(any, Species, promises) {
  /** @param {(resolve: Function, reject: (error: unknown) => void) => void} executor */
  function Completing(executor) {
    return new Species((/** @type {Function} */ resolve, /** @type {Function} */ reject) =>
      executor(resolve, (error) => reject(complete(error))),
    );
  }
  Completing.resolve = (/** @type {unknown} */ value) => Species.resolve(value);
  return Reflect.apply(any, Completing, [promises]);
}

module.exports = { replacement };
