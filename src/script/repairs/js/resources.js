'use strict';
// What a block with `await using`, or an `AsyncDisposableStack`, must dispose of.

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

module.exports = { Resources };
