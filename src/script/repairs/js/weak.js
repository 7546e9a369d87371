'use strict';
// QuickJS frees an object with its last reference. So a `WeakRef` would empty in mid-statement, and a
// `FinalizationRegistry` would call back in a microtask. In V8 both wait for a collection, and so they do here.

const { invoke } = require('native:engine');
const { collectGarbage, whenCollectionIsDue } = require('native:repairs');

/** @typedef {{ target: WeakRef<WeakKey>, held: unknown, callback: WeakRef<Function>, fellows?: Set<Cell> }} Cell */

/** @type {Set<WeakKey>} The targets of weak references, which are let go only while garbage is collected. */
const kept = new Set();
/** @type {Set<Cell>} What all the registries wait for. */
const cells = new Set();
let isCollectionAwaited = false;

function awaitCollection() {
  if (!isCollectionAwaited) whenCollectionIsDue(collect);
  isCollectionAwaited = true;
}

function collect() {
  const references = Array.from(kept, (target) => new WeakRef(target));
  kept.clear();
  collectGarbage();
  for (const reference of references) {
    const survivor = reference.deref();
    if (survivor !== undefined) kept.add(survivor);
  }
  for (const cell of [...cells].filter(({ target }) => target.deref() === undefined)) {
    cell.fellows?.delete(cell);
    const callback = cell.callback.deref();
    if (cells.delete(cell) && callback) invoke(callback, undefined, cell.held);
  }
  isCollectionAwaited = false;
  if (kept.size + cells.size > 0) awaitCollection();
}

const KeepingWeakRef = new Proxy(WeakRef, {
  construct(_, [target], Class) {
    const reference = Reflect.construct(WeakRef, [target], Class);
    kept.add(target);
    awaitCollection();
    return reference;
  },
});

/** @type {(value: unknown, role: string) => void} */
function checkWeakKey(value, role) {
  const isWeakKey = Object(value) === value || (typeof value === 'symbol' && Symbol.keyFor(value) === undefined);
  if (!isWeakKey) throw new TypeError(`Invalid ${role} ('${String(value)}')`);
}

const Registry = class FinalizationRegistry {
  #callback;
  /** @type {WeakMap<WeakKey, Set<Cell>>} */
  #byToken = new WeakMap();

  /** @param {Function} callback */
  constructor(callback) {
    if (typeof callback !== 'function') throw new TypeError('FinalizationRegistry: cleanup must be callable');
    // It goes with the registry, which then calls back no more.
    this.#callback = (/** @type {unknown} */ held) => callback(held);
  }

  /** @type {(target: WeakKey, held: unknown, token?: WeakKey) => void} */
  register(target, held, token = undefined) {
    checkWeakKey(target, 'target');
    if (target === held)
      throw new TypeError('FinalizationRegistry.prototype.register: target and holdings must not be same');
    /** @type {Cell} */
    const cell = { target: new WeakRef(target), held, callback: new WeakRef(this.#callback) };
    if (token !== undefined) {
      checkWeakKey(token, 'unregisterToken');
      cell.fellows = (this.#byToken.get(token) ?? new Set()).add(cell);
      this.#byToken.set(token, cell.fellows);
    }
    cells.add(cell);
    awaitCollection();
  }

  /** @param {WeakKey} token */
  unregister(token) {
    checkWeakKey(token, 'unregisterToken');
    const registered = [...(this.#byToken.get(token) ?? [])];
    this.#byToken.delete(token);
    for (const cell of registered) cells.delete(cell);
    return registered.length > 0;
  }
};

Object.defineProperty(Registry.prototype, Symbol.toStringTag, { value: 'FinalizationRegistry', configurable: true });
Reflect.set(WeakRef.prototype, 'constructor', KeepingWeakRef);

module.exports = { FinalizationRegistry: Registry, WeakRef: KeepingWeakRef };
