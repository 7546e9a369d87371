'use strict';

// The buffer of performance entries, and its observers: https://w3c.github.io/performance-timeline/

const { callScript } = require('host:events');
const { checkObservable, disconnectResetsObserver, hostEntries, observerArguments } = require('host:performance');
const { queueTask } = require('native:host');
const { PerformanceObserverEntryList, select } = require('./performance_entry.js');
const { INTERNAL, defineInterface, domError, requireCallback, toDictionary, toSequence } = require('./webidl.js');

/** @typedef {InstanceType<typeof import('./performance_entry.js').PerformanceEntry>} Entry */

/**
 * @typedef {object} Subscription
 * @property {Function} callback
 * @property {Set<string>} types
 * @property {Entry[]} waiting
 * @property {'type' | 'entryTypes'} [style] The option that its first `observe` used. It must keep to that one.
 * @property {boolean} [isFresh] Whether its callback has not been called since `observe`.
 */

/** @type {Record<string, Map<string, Entry[]>>} */
const buffers = { mark: new Map(), measure: new Map() };
const ENTRY_TYPES = Object.freeze(Object.keys(buffers));

/** @type {Map<PerformanceObserver, Subscription>} */
const observers = new Map();
let deliveryQueued = false;

class PerformanceObserver {
  /** @type {Subscription} */
  #subscription;

  /** @param {Function} callback */
  constructor(callback) {
    requireCallback(callback, "construct 'PerformanceObserver'");
    this.#subscription = { callback, types: new Set(), waiting: [] };
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }

  /** @param {unknown} [options] */
  observe(options = undefined) {
    const subscription = this.#subscription;
    const { buffered, entryTypes, type } = toDictionary(options, 'PerformanceObserverInit');
    if ((entryTypes === undefined) === (type === undefined)) {
      throw new TypeError("An observe() call must include either 'entryTypes' or 'type'.");
    }
    const types = type === undefined ? toSequence(entryTypes) : [...subscription.types, type];
    checkObservable(types);
    const style = type === undefined ? 'entryTypes' : 'type';
    if ((subscription.style ??= style) !== style) {
      throw domError('InvalidModificationError', `This observer was started with '${subscription.style}'.`);
    }
    subscription.types = new Set(types.map(String));
    subscription.isFresh = true;
    observers.set(this, subscription);
    if (buffered && type !== undefined) for (const entry of find(`${type}`)) notify(subscription, entry);
  }

  disconnect() {
    observers.delete(this);
    this.#subscription.types.clear();
    this.#subscription.waiting.length = 0;
    if (disconnectResetsObserver) this.#subscription.style = undefined;
  }

  takeRecords() {
    return this.#subscription.waiting.splice(0);
  }
}

function deliver() {
  deliveryQueued = false;
  for (const [observer, subscription] of [...observers]) {
    const { callback, isFresh, waiting } = subscription;
    if (waiting.length === 0) continue;
    subscription.isFresh = false;
    const list = new PerformanceObserverEntryList(INTERNAL, waiting.splice(0));
    const rest = observerArguments(isFresh === true);
    callScript(() => Reflect.apply(callback, observer, [list, observer, ...rest]), undefined, undefined);
  }
}

/** @type {(subscription: Subscription, entry: Entry) => void} */
function notify(subscription, entry) {
  subscription.waiting.push(entry);
  if (!deliveryQueued) queueTask(deliver);
  deliveryQueued = true;
}

/** @type {<T extends Entry>(entry: T) => T} */
function record(entry) {
  const { entryType, name } = entry;
  // Node's `function` entries go only to observers.
  if (!buffers[entryType]?.get(name)?.push(entry)) buffers[entryType]?.set(name, [entry]);
  for (const subscription of observers.values()) if (subscription.types.has(entryType)) notify(subscription, entry);
  return entry;
}

/** @type {(type: 'mark' | 'measure', name?: string) => void} */
function clear(type, name) {
  if (name === undefined) buffers[type].clear();
  else buffers[type].delete(`${name}`);
}

/** @type {(type?: string, name?: string) => Entry[]} */
function find(type, name) {
  const lists = Object.values(buffers).flatMap((map) =>
    name === undefined ? [...map.values()] : [map.get(name) ?? []],
  );
  return select([...hostEntries(), ...lists.flat()], type, name);
}

/** @param {string} name */
const latestMark = (name) => buffers.mark.get(name)?.at(-1);

defineInterface(PerformanceObserver);

module.exports = { PerformanceObserver, clear, find, latestMark, record };
