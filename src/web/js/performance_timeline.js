'use strict';

// The buffer of performance entries, and its observers: https://w3c.github.io/performance-timeline/

const { isNode, isWindow, queueTask } = require('native:host');
const { callScript } = require('./dispatch.js');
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

/** The types that Chromium has besides. An observer of one would wait for ever. */
const CHROMIUM_ONLY =
  /^(?:element|event|first-input|largest-contentful-paint|layout-shift|long-animation-frame|longtask|navigation|paint|resource|visibility-state)$/;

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
    const lacking = isNode && types.find((name) => name === 'gc' || name === 'net');
    if (lacking) throw require('../../node/js/lib/errors.js').unsupported(`Observing '${lacking}' entries`);
    const absent = !isNode && types.find((name) => CHROMIUM_ONLY.test(`${name}`));
    if (absent) throw domError('NotSupportedError', `renderloop does not support observing '${absent}' entries.`);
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
    if (isNode) this.#subscription.style = undefined;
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
    // The buffers have no limit, so nothing is ever dropped.
    const options = isNode ? [] : [isFresh ? { droppedEntriesCount: 0 } : {}];
    callScript(() => Reflect.apply(callback, observer, [list, observer, ...options]), undefined, undefined);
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
  if (isWindow) lists.unshift([require('../../page/window/js/navigation_timing.js').navigationEntry]);
  return select(lists.flat(), type, name);
}

/** @param {string} name */
const latestMark = (name) => buffers.mark.get(name)?.at(-1);

defineInterface(PerformanceObserver);

module.exports = { PerformanceObserver, clear, find, latestMark, record };
