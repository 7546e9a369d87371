'use strict';
// QuickJS's `AsyncDisposableStack` disposes through a chain of `then`, which takes more microtasks than `await`.

const { Resources } = require('./resources.js');

/** @param {unknown} callback */
function checkFunction(callback) {
  if (typeof callback !== 'function') throw new TypeError(`${typeof callback} is not a function`);
}

class AsyncDisposableStack {
  /** @type {InstanceType<typeof Resources> | undefined} */
  #resources = new Resources();

  get #open() {
    if (this.#resources) return this.#resources;
    throw new ReferenceError('The AsyncDisposableStack has already been disposed');
  }

  get disposed() {
    return !this.#resources;
  }

  /** @param {unknown} resource */
  use(resource) {
    return this.#open.useAsync(resource);
  }

  /** @type {(value: unknown, dispose: (value: unknown) => unknown) => unknown} */
  adopt(value, dispose) {
    const resources = this.#open;
    checkFunction(dispose);
    resources.defer(() => dispose(value));
    return value;
  }

  /** @param {() => unknown} dispose */
  defer(dispose) {
    const resources = this.#open;
    checkFunction(dispose);
    resources.defer(dispose);
  }

  move() {
    const heir = new AsyncDisposableStack();
    [heir.#resources, this.#resources] = [this.#open, undefined];
    return heir;
  }

  async disposeAsync() {
    const resources = this.#resources;
    if (!resources) return;
    this.#resources = undefined;
    for (const result of resources.dispose()) {
      try {
        await result;
      } catch (error) {
        resources.fail(error);
      }
    }
  }
}

Object.defineProperties(AsyncDisposableStack.prototype, {
  [Symbol.asyncDispose]: { value: AsyncDisposableStack.prototype.disposeAsync, writable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'AsyncDisposableStack', configurable: true },
});

module.exports = { AsyncDisposableStack };
