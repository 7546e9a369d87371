'use strict';

// The entries of the performance timeline, and the lists that hold them: https://w3c.github.io/performance-timeline/

const { entryToJson } = require('host:performance');
const { defineInterface, requireArguments, requireInternal } = require('./webidl.js');

/** @typedef {{ name: string, entryType: string, startTime: number, duration: number, detail: unknown }} Fields */

/** @type {(entry: PerformanceEntry) => unknown} */
let detailOf;

class PerformanceEntry {
  #fields;

  static {
    detailOf = (entry) => entry.#fields.detail;
  }

  /**
   * @param {symbol} [key]
   * @param {Fields} [fields]
   */
  constructor(key = undefined, fields = undefined) {
    requireInternal(key);
    this.#fields = /** @type {Fields} */ (fields);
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

  toJSON() {
    return entryToJson(this.#fields);
  }
}

/**
 * The entries of a type and a name, where those are given, from the earliest on.
 * @type {(entries: PerformanceEntry[], type?: string, name?: string) => PerformanceEntry[]}
 */
function select(entries, type, name) {
  return entries
    .filter((entry) => (type ?? entry.entryType) === entry.entryType && (name ?? entry.name) === entry.name)
    .sort((a, b) => a.startTime - b.startTime);
}

class PerformanceObserverEntryList {
  #entries;

  /**
   * @param {symbol} [key]
   * @param {PerformanceEntry[]} [entries]
   */
  constructor(key = undefined, entries = []) {
    requireInternal(key);
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    requireArguments(arguments.length, 1, "execute 'getEntriesByType' on 'PerformanceObserverEntryList'");
    return select(this.#entries, `${type}`);
  }

  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName(name, type = undefined) {
    requireArguments(arguments.length, 1, "execute 'getEntriesByName' on 'PerformanceObserverEntryList'");
    return select(this.#entries, type, `${name}`);
  }
}

defineInterface(PerformanceEntry);
defineInterface(PerformanceObserverEntryList);

module.exports = { PerformanceEntry, PerformanceObserverEntryList, detailOf, select };
