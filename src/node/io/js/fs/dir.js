'use strict';
// What `opendir` gives: a folder's entries, one at a time.

const native = require('native:fs');
const { coded } = require('../../../js/lib/errors.js');
const { runInPool, runPromised } = require('./steps.js');

require('../../../../script/repairs/js/async-generators.js');

/** @import { Done } from 'native:fs' */
/** @import { Steps } from './steps.js' */

/** Node fetches this many entries in one trip through the pool. */
const BATCH = 32;

/** @type {(steps: Steps, callback?: Done) => any} */
const run = (steps, callback) => (callback ? runInPool(steps, callback) : runPromised(steps));

class Dir {
  #path;
  /** @type {unknown[] | undefined} */
  #entries;
  #taken = 0;

  /**
   * @param {any} path
   * @param {unknown[]} entries
   */
  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries;
  }

  get path() {
    return this.#path;
  }

  #open() {
    if (!this.#entries) throw coded(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries;
  }

  /** @returns {Steps} */
  *#after(/** @type {boolean} */ takesATrip, /** @type {unknown} */ result) {
    if (takesATrip) yield [native.trip];
    return result;
  }

  readSync() {
    return this.#open()[this.#taken++] ?? null;
  }

  closeSync() {
    this.#open();
    this.#entries = undefined;
  }

  /** @param {Done} [callback] */
  read(callback) {
    if (!this.#entries && !callback) return (async () => this.#open())();
    const takesATrip = this.#taken % BATCH === 0 || this.#taken >= this.#open().length;
    return run(this.#after(takesATrip, this.readSync()), callback);
  }

  /** @param {Done} [callback] */
  close(callback) {
    if (!this.#entries && !callback) return (async () => this.#open())();
    return run(this.#after(true, this.closeSync()), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry; (entry = await this.read());) yield entry;
    } finally {
      await this.close();
    }
  }
}

module.exports = { Dir };
