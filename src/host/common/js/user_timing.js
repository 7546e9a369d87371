'use strict';

// Marks, measures and their observers: https://w3c.github.io/user-timing/

const { isNode, now, queueTask, reportException } = require('native:host');
const { INTERNAL, defineInterface, isObject, requireCallback, requireInternal, toDictionary } = require('./webidl.js');

/** @type {Record<string, Map<string, PerformanceEntry[]>>} */
const buffers = { mark: new Map(), measure: new Map() };
const ENTRY_TYPES = Object.freeze(Object.keys(buffers));

/** @typedef {{ types: Set<string>, waiting: PerformanceEntry[], callback: Function }} Subscription */

/** @type {Map<PerformanceObserver, Subscription>} */
const observers = new Map();
let deliveryQueued = false;

/** @param {unknown} detail */
function copyOf(detail) {
  return detail === undefined ? null : require('./transfer.js').structuredClone(detail);
}

/** @param {unknown} value */
function toTimestamp(value) {
  const time = Number(value);
  if (time >= 0 && time < Infinity) return time;
  throw new TypeError(`'${value}' is not a valid time stamp.`);
}

class PerformanceEntry {
  #fields;

  /**
   * @param {symbol} key
   * @param {{ name: string, entryType: string, startTime: number, duration: number, detail: unknown }} fields
   */
  constructor(key, fields) {
    requireInternal(key);
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }

  get entryType() {
    return this.#fields.entryType;
  }

  get startTime() {
    return this.#fields.startTime;
  }

  get duration() {
    return this.#fields.duration;
  }

  get detail() {
    return this.#fields.detail;
  }

  toJSON() {
    const { detail, ...common } = this.#fields;
    return isNode ? { ...common, detail } : common;
  }
}

class PerformanceMark extends PerformanceEntry {
  /**
   * @param {string} name
   * @param {unknown} [options]
   */
  constructor(name, options = undefined) {
    const { detail, startTime = now() } = toDictionary(options, 'PerformanceMarkOptions');
    const start = toTimestamp(startTime);
    super(INTERNAL, { name: `${name}`, entryType: 'mark', startTime: start, duration: 0, detail: copyOf(detail) });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/**
 * @param {PerformanceEntry[]} entries
 * @param {string | undefined} type
 * @param {string | undefined} name
 */
function select(entries, type, name) {
  return entries
    .filter((entry) => (type ?? entry.entryType) === entry.entryType && (name ?? entry.name) === entry.name)
    .sort((a, b) => a.startTime - b.startTime);
}

class PerformanceObserverEntryList {
  #entries;

  /**
   * @param {symbol} key
   * @param {PerformanceEntry[]} entries
   */
  constructor(key, entries) {
    requireInternal(key);
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries, undefined, undefined);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    return select(this.#entries, `${type}`, undefined);
  }

  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName(name, type = undefined) {
    return select(this.#entries, type, `${name}`);
  }
}

class PerformanceObserver {
  /** @type {Subscription} */
  #subscription;

  /** @param {Function} callback */
  constructor(callback) {
    requireCallback(callback, "construct 'PerformanceObserver'");
    this.#subscription = { types: new Set(), waiting: [], callback };
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }

  /** @param {unknown} [options] */
  observe(options = undefined) {
    const { buffered, entryTypes, type } = toDictionary(options, 'PerformanceObserverInit');
    if ((entryTypes === undefined) === (type === undefined)) {
      throw new TypeError("An observe() call must include either 'entryTypes' or 'type'.");
    }
    const subscription = this.#subscription;
    subscription.types = new Set(entryTypes ?? [...subscription.types, type]);
    observers.set(this, subscription);
    if (buffered && type !== undefined) for (const entry of find(type, undefined)) notify(subscription, entry);
  }

  disconnect() {
    observers.delete(this);
    this.#subscription.types.clear();
    this.#subscription.waiting = [];
  }

  takeRecords() {
    return this.#subscription.waiting.splice(0);
  }
}

function deliver() {
  deliveryQueued = false;
  for (const [observer, { waiting, callback }] of [...observers]) {
    if (waiting.length === 0) continue;
    try {
      Reflect.apply(callback, observer, [new PerformanceObserverEntryList(INTERNAL, waiting.splice(0)), observer]);
    } catch (error) {
      reportException(error);
    }
  }
}

/**
 * @param {Subscription} subscription
 * @param {PerformanceEntry} entry
 */
function notify(subscription, entry) {
  subscription.waiting.push(entry);
  if (!deliveryQueued) queueTask(deliver);
  deliveryQueued = true;
}

/**
 * @template {PerformanceEntry} T
 * @param {T} entry
 */
function record(entry) {
  const { entryType, name } = entry;
  if (!buffers[entryType].get(name)?.push(entry)) buffers[entryType].set(name, [entry]);
  for (const subscription of observers.values()) if (subscription.types.has(entryType)) notify(subscription, entry);
  return entry;
}

/** @param {unknown} markOrTime */
function timeOf(markOrTime) {
  if (typeof markOrTime === 'number') return toTimestamp(markOrTime);
  const name = `${markOrTime}`;
  const latest = buffers.mark.get(name)?.at(-1);
  if (latest) return latest.startTime;
  if (name === 'navigationStart' && !isNode) return 0;
  throw new (require('./dom_exception.js').DOMException)(`The mark '${name}' does not exist.`, 'SyntaxError');
}

/**
 * @param {string} name
 * @param {unknown} options
 */
function mark(name, options) {
  return record(new PerformanceMark(name, options));
}

/**
 * @param {string} name
 * @param {unknown} startOrOptions
 * @param {string | undefined} endMark
 */
function measure(name, startOrOptions, endMark) {
  /** @type {Record<string, unknown>} */
  const options = isObject(startOrOptions) ? { ...startOrOptions } : { start: startOrOptions ?? undefined };
  const [start, end] = [options.start, options.end ?? endMark].map((at) => (at === undefined ? at : timeOf(at)));
  const length = options.duration === undefined ? undefined : Number(options.duration);
  if (length !== undefined && (start === undefined) === (end === undefined)) {
    throw new TypeError("A 'duration' needs exactly one of 'start' and 'end'.");
  }
  const startTime = start ?? (end !== undefined && length !== undefined ? end - length : 0);
  const duration = length ?? (end ?? now()) - startTime;
  const fields = { name, entryType: 'measure', startTime, duration, detail: copyOf(options.detail) };
  return record(new PerformanceMeasure(INTERNAL, fields));
}

/**
 * @param {'mark' | 'measure'} type
 * @param {string | undefined} name
 */
function clear(type, name) {
  if (name === undefined) buffers[type].clear();
  else buffers[type].delete(`${name}`);
}

/**
 * @param {string | undefined} type
 * @param {string | undefined} name
 */
function find(type, name) {
  const lists = Object.values(buffers).flatMap((map) =>
    name === undefined ? [...map.values()] : [map.get(name) ?? []],
  );
  return select(lists.flat(), type, name);
}

const interfaces = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
};
for (const type of Object.values(interfaces)) defineInterface(type);

module.exports = { ...interfaces, clear, find, mark, measure };
