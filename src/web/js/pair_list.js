'use strict';

/**
 * The ordered pairs of a `URLSearchParams` or a `FormData`. A call that names a pair looks at no other name's.
 * @template V
 */
class PairList {
  /** @type {[string, V][]} */
  #pairs;
  /** @type {Set<[string, V]>} Those that are still in `#pairs`, until all are read or half of it is gone. */
  #removed = new Set();
  /** @type {Map<string, [string, V][]> | undefined} Made when a name is first looked for. */
  #byName;
  /** Where in `#pairs` the last `at` ended. */
  #cursor = 0;
  /** @type {Set<[string, V]>} The pairs before the cursor that are not removed. */
  #passed = new Set();

  /** @param {[string, V][]} pairs */
  constructor(pairs) {
    this.#pairs = pairs;
  }

  get size() {
    return this.#pairs.length - this.#removed.size;
  }

  /** @returns {readonly [string, V][]} */
  all() {
    if (this.#removed.size > 0) {
      this.#pairs = this.#pairs.filter((pair) => !this.#removed.has(pair));
      this.#removed.clear();
      this.#rewind();
    }
    return this.#pairs;
  }

  /**
   * Goes on from the last call, so that a walk may remove pairs as it goes.
   * @param {number} index Less than `size`.
   */
  at(index) {
    if (this.#removed.size === 0) return this.#pairs[index];
    if (index < this.#passed.size) this.#rewind();
    for (; ; this.#cursor++) {
      const pair = this.#pairs[this.#cursor];
      if (this.#removed.has(pair)) continue;
      if (this.#passed.size === index) return pair;
      this.#passed.add(pair);
    }
  }

  #rewind() {
    this.#cursor = 0;
    this.#passed.clear();
  }

  /** @param {string} name */
  get(name) {
    return this.#named(name)[0]?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    return this.#named(name).map((pair) => pair[1]);
  }

  /** @type {(name: string, value?: V) => boolean} */
  has(name, value = undefined) {
    return this.#named(name).some((pair) => value === undefined || pair[1] === value);
  }

  /** @type {(name: string, value: V) => void} */
  append(name, value) {
    /** @type {[string, V]} */
    const pair = [name, value];
    this.#pairs.push(pair);
    this.#index(pair);
  }

  /** @type {(name: string, value: V) => void} */
  set(name, value) {
    const first = this.#named(name)[0];
    if (first === undefined) return this.append(name, value);
    first[1] = value;
    this.#keep(name, (pair) => pair === first);
  }

  /** @type {(name: string, value?: V) => void} */
  delete(name, value = undefined) {
    this.#keep(name, (pair) => value !== undefined && pair[1] !== value);
  }

  /** @type {(name: string, stays: (pair: [string, V]) => boolean) => void} */
  #keep(name, stays) {
    const kept = [];
    for (const pair of this.#named(name)) {
      if (stays(pair)) {
        kept.push(pair);
      } else {
        this.#removed.add(pair);
        this.#passed.delete(pair);
      }
    }
    if (kept.length > 0) this.#byName?.set(name, kept);
    else this.#byName?.delete(name);
    if (this.#removed.size > this.size) this.all();
  }

  /** @param {string} name */
  #named(name) {
    if (this.#byName === undefined) {
      this.#byName = new Map();
      for (const pair of this.#pairs) this.#index(pair);
    }
    return this.#byName.get(name) ?? [];
  }

  /** @param {[string, V]} pair */
  #index(pair) {
    const others = this.#byName?.get(pair[0]);
    if (others) others.push(pair);
    else this.#byName?.set(pair[0], [pair]);
  }
}

module.exports = { PairList };
