'use strict';
// Node's `async_hooks`, without the hooks. A context is a map from each storage to its store, and is copied, not changed.

const { change, current } = require('native:async_context');
const { coded, unsupported } = require('./errors.js');
const { validateFunction, validateObject, validateString } = require('./validators.js');

/**
 * @param {object | undefined} context
 * @param {Function} callback
 * @param {unknown} receiver
 * @param {unknown[]} args
 */
function callIn(context, callback, receiver, args) {
  const outer = current();
  change(context);
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    change(outer);
  }
}

class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: unknown }} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  /** @param {Function} fn */
  static bind(fn) {
    return AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncResource.bind((/** @type {Function} */ callback, /** @type {unknown[]} */ ...args) =>
      callback(...args),
    );
  }

  get name() {
    return this.#name;
  }

  /** As in Node, this also reaches the callbacks that were scheduled in the very same context. */
  disable() {
    current()?.delete(this);
  }

  /** @param {unknown} store */
  enterWith(store) {
    change(new Map(current()).set(this, store));
  }

  /** @type {(store: unknown, callback: Function, ...args: unknown[]) => any} */
  run(store, callback, ...args) {
    const scope = Object.is(this.getStore(), store) ? undefined : this.withScope(store);
    try {
      return Reflect.apply(callback, null, args);
    } finally {
      scope?.dispose();
    }
  }

  /** @type {(callback: Function, ...args: unknown[]) => any} */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  getStore() {
    const context = current();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  /** @param {unknown} store */
  withScope(store) {
    const outer = this.getStore();
    let isOpen = true;
    const dispose = () => {
      if (isOpen) this.enterWith(outer);
      isOpen = false;
    };
    this.enterWith(store);
    return { dispose, [Symbol.dispose]: dispose };
  }
}

/** The main script's id is 1. */
let lastId = 1;

/**
 * The resource whose `runInAsyncScope` is innermost on the stack.
 * @type {AsyncResource | undefined}
 */
let running;

class AsyncResource {
  #context = current();
  #id = ++lastId;
  /** @type {number | undefined} */
  #triggerId;

  /**
   * @param {string} type
   * @param {any} [options] or the trigger's id
   */
  constructor(type, options = {}) {
    validateString(type, 'type');
    const given = typeof options === 'number' ? options : options.triggerAsyncId;
    if (given !== undefined && !(Number.isSafeInteger(given) && given >= -1)) {
      throw coded(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${given}`);
    }
    this.#triggerId = given ?? running?.asyncId();
  }

  /** @type {(fn: Function, type?: string, thisArg?: unknown) => Function} */
  static bind(fn, type, thisArg) {
    validateFunction(fn, 'fn');
    return new AsyncResource(type || fn.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }

  /** @type {(fn: Function, thisArg?: unknown, ...args: unknown[]) => any} */
  runInAsyncScope(fn, thisArg, ...args) {
    const outer = running;
    running = this;
    try {
      return callIn(this.#context, fn, thisArg, args);
    } finally {
      running = outer;
    }
  }

  /** @type {(fn: Function, thisArg?: unknown) => Function} */
  bind(fn, thisArg) {
    validateFunction(fn, 'fn');
    const run = this.runInAsyncScope.bind(this, fn);
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function bound(...args) {
      return run(thisArg === undefined ? this : thisArg, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  /** Only a hook could hear of it. */
  emitDestroy() {
    return this;
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    if (this.#triggerId === undefined) throw unsupported('The id of a trigger that is no AsyncResource');
    return this.#triggerId;
  }
}

/** @param {string} asker */
function runningResource(asker) {
  if (running === undefined) throw unsupported(`async_hooks.${asker} outside runInAsyncScope`);
  return running;
}

/** Libraries make a hook as they load, and seldom enable it. */
function createHook() {
  return {
    enable() {
      throw unsupported('Enabling a hook of async_hooks');
    },
    disable() {
      return this;
    },
  };
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId: () => runningResource('executionAsyncId').asyncId(),
  executionAsyncResource: () => runningResource('executionAsyncResource'),
  triggerAsyncId: () => runningResource('triggerAsyncId').triggerAsyncId(),
};
