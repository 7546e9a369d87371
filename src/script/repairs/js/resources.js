'use strict';
// What a block with `await using`, or an `AsyncDisposableStack`, must dispose of.

const { then } = require('native:engine');
const { settleAtOnce } = require('native:repairs');
const { promiseFor } = require('./iteration.js');

const { apply } = Reflect;
const { SuppressedError } = globalThis;

/** @type {(resource: any, key: symbol) => (() => unknown) | undefined} */
function disposerOf(resource, key) {
  if (Object(resource) !== resource) throw new TypeError('An object is expected with `using` declarations');
  const method = resource[key];
  if (method === undefined || method === null) return undefined;
  if (typeof method !== 'function') throw new TypeError(`${String(key)} is not a function`);
  return () => apply(method, resource, []);
}

/** @type {(resource: unknown) => () => unknown} */
function syncDisposerOf(resource) {
  const dispose = disposerOf(resource, Symbol.dispose);
  if (dispose) return dispose;
  throw new TypeError('Symbol(Symbol.dispose) is not a function');
}

/** @type {(resource: unknown) => () => unknown} */
function asyncDisposerOf(resource) {
  const dispose = disposerOf(resource, Symbol.asyncDispose);
  if (dispose) return dispose;
  const disposeNow = syncDisposerOf(resource);
  return async () => void disposeNow();
}

class Resources {
  /** @type {{ dispose: (() => unknown) | undefined, isAsync: boolean }[]} */
  #held = [];
  /** @type {[unknown] | undefined} */
  #failure;

  /** @param {unknown} resource */
  use(resource) {
    if (resource === undefined || resource === null) return resource;
    this.#held.push({ dispose: syncDisposerOf(resource), isAsync: false });
    return resource;
  }

  /** @param {unknown} resource */
  useAsync(resource) {
    this.defer(resource === undefined || resource === null ? undefined : asyncDisposerOf(resource));
    return resource;
  }

  /** @param {(() => unknown) | undefined} dispose */
  defer(dispose) {
    this.#held.push({ dispose, isAsync: true });
  }

  /** @param {unknown} error */
  fail(error) {
    const message = 'An error was suppressed during disposal';
    this.#failure = [this.#failure ? new SuppressedError(error, this.#failure[0], message) : error];
  }

  /** Yields what must be awaited, and then throws the failures. A null resource owes an `await`, unless another had one. */
  *dispose() {
    let [owesAwait, hasAwaited] = [false, false];
    for (const { dispose, isAsync } of this.#held.splice(0).reverse()) {
      if (!isAsync && owesAwait && !hasAwaited) yield void (owesAwait = false);
      owesAwait ||= !dispose;
      try {
        const result = dispose?.();
        if (!dispose || !isAsync) continue;
        hasAwaited = true;
        yield result;
      } catch (error) {
        this.fail(error);
      }
    }
    if (owesAwait && !hasAwaited) yield;
    if (this.#failure) throw this.#failure[0];
  }
}

/**
 * A module's imports and exports cannot go into a `try`. So the engine disposes of this one resource, which holds the
 * others. Then it disposes of a stand-in for each of them, which fails for it, since only the engine has the body's error.
 */
class ModuleResources extends Resources {
  /** @type {unknown[]} */
  #failures = [];
  #standIns = 0;

  standIn() {
    this.#standIns++;
    const failures = this.#failures;
    return { [Symbol.asyncDispose]: () => (failures.length > 0 ? Promise.reject(failures.shift()) : undefined) };
  }

  /**
   * @override
   * @param {unknown} error
   */
  fail(error) {
    this.#failures.push(error);
  }

  /** The module goes on in the microtask in which its last resource is done. */
  [Symbol.asyncDispose]() {
    const { promise, resolve } = Promise.withResolvers();
    const steps = this.dispose();
    /** @param {boolean} isAwaited Whether the module is waiting for `promise` by now. */
    const step = (isAwaited) => {
      const { done, value } = steps.next();
      if (done) return settleAtOnce(resolve, undefined, isAwaited ? 1 + this.#standIns : 0);
      then(
        promiseFor(value),
        () => step(true),
        (error) => (this.fail(error), step(true)),
      );
    };
    step(false);
    return promise;
  }
}

module.exports = { ModuleResources, Resources };
