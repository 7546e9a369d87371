'use strict';

// The entries that `back` and `forward` move among: https://html.spec.whatwg.org/#session-history-entries.
//
// They outlive windows. So that none keeps an ended window alive, they are all made here, in the first window's realm,
// and hold their states serialized.

const { page } = require('../../dom/js/state.js');

/** @import { Initiator } from './frames/navigation.js' */

/**
 * What it takes to load a document again. Entries that have the same one show the same document.
 * @typedef {object} Source
 * @property {Initiator} [initiator] Absent for the first page.
 * @property {string} [srcdoc]
 * @property {string} [referrerPolicy]
 * @property {string} [chromiumKeeps] What Chromium would restore on a return to it, and renderloop does not.
 */

/**
 * @typedef {object} Entry
 * @property {string} url
 * @property {import('native:clone').Cloned | undefined} state
 * @property {Source} source
 * @property {boolean} isPosted Whether its document is the answer to a form's POST.
 */

/** Chromium forgets the oldest entries beyond this many. */
const MAX_ENTRIES = 50;

class SessionHistory {
  /** @type {Entry[]} */
  #entries;
  /** @type {Entry} */
  current;
  /** @type {(() => void) | undefined} */
  onChange;

  /** @param {string} url */
  constructor(url) {
    this.current = { url, state: undefined, source: {}, isPosted: false };
    this.#entries = [this.current];
  }

  get length() {
    return this.#entries.length;
  }

  /** @returns {readonly Entry[]} */
  get entries() {
    return this.#entries;
  }

  /** @type {(entries: Entry[], current: Entry) => void} */
  restore(entries, current) {
    [this.#entries, this.current] = [entries, current];
  }

  /** @param {Entry} entry */
  moveTo(entry) {
    this.current = entry;
    this.onChange?.();
  }

  /**
   * Adds an entry for the document that is showing.
   * @type {(url: string, state: Entry['state'], replace: boolean) => void}
   */
  addState(url, state, replace) {
    this.#add({ url, state, source: this.current.source, isPosted: false }, replace);
  }

  /** @type {(url: string, source: Source, isPosted: boolean, replace: boolean) => void} */
  addDocument(url, source, isPosted, replace) {
    const keepsState = replace && !isPosted && url === this.current.url;
    this.#add({ url, state: keepsState ? this.current.state : undefined, source, isPosted }, replace);
  }

  /** @type {(entry: Entry, replace: boolean) => void} */
  #add(entry, replace) {
    const position = this.#entries.indexOf(this.current);
    if (replace) this.#entries[position] = entry;
    else this.#entries.splice(position + 1, Infinity, entry);
    if (this.#entries.length > MAX_ENTRIES) this.#entries.shift();
    this.moveTo(entry);
  }

  /** Another frame has added an entry, so there is no way forward. */
  dropLaterEntries() {
    if (this.#entries.splice(this.#entries.indexOf(this.current) + 1).length > 0) this.onChange?.();
  }

  /** @param {Entry} entry */
  has(entry) {
    return this.#entries.includes(entry);
  }

  /** @type {(distance: number, from?: Entry) => Entry | undefined} */
  entryAt(distance, from = this.current) {
    return this.#entries[this.#entries.indexOf(this.has(from) ? from : this.current) + distance];
  }
}

module.exports = {
  MAX_ENTRIES,
  SessionHistory,
  /** In the first window's realm, the page's. */
  firstHistory: new SessionHistory(page.firstUrl),
};
