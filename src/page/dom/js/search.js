'use strict';

// Live lists of the elements that match a selector.

const { precedes, stateOf } = require('native:dom');
const { elementCollection } = require('./collections.js');
const { follow } = require('./journal.js');

/** @import { Node } from 'native:dom' */

/** A node remembers this many of its searches, so that asking for one in a loop does not start it anew. */
const MAX_REMEMBERED = 32;

class Search {
  /** The elements are `front`, then `back` reversed, so that an edit near the last one moves few of them. */
  #front = /** @type {Node[]} */ ([]);
  #back = /** @type {Node[]} */ ([]);
  /** @type {Set<Node> | undefined} */
  #members;
  /** How many elements have passed between the two during this revision. */
  #shifted = 0;
  #catchUp;
  #root;

  /**
   * @param {Node} root
   * @param {string} selector
   * @param {Criteria} criteria
   */
  constructor(root, selector, { attributes = [], test }) {
    this.#root = root;
    const passing = (/** @type {Node[]} */ found) => (test ? found.filter(test) : found);
    this.#catchUp = follow(root, selector, attributes, {
      rebuild: (found) => ([this.#front, this.#back, this.#members] = [passing(found), [], undefined]),
      revise: (affected, found) => this.#revise(affected, passing(found)),
    });
  }

  size() {
    this.#catchUp();
    return this.#front.length + this.#back.length;
  }

  /** @param {number} index */
  at(index) {
    const size = this.size();
    return index < this.#front.length ? this.#front[index] : this.#back[size - 1 - index];
  }

  all() {
    this.size();
    return this.#front.concat(this.#back.toReversed());
  }

  /** @param {Node} element */
  indexOf(element) {
    this.size();
    return this.#memberSet().has(element) ? this.#placeFor(element) : -1;
  }

  /** @param {string} name */
  named(name) {
    return require('./groups.js').firstNamed(this.#root, name, this, (element) => this.#memberSet().has(element));
  }

  #memberSet() {
    return (this.#members ??= new Set(this.#front));
  }

  /**
   * Gives up on edits that are scattered all over the list.
   * @param {Set<Node>} affected
   * @param {Node[]} found
   */
  #revise(affected, found) {
    const most = 4 * (this.#front.length + this.#back.length + affected.size);
    this.#shifted = 0;
    // All go out before any goes in, since a place is found by comparing with the rest.
    for (const element of affected) {
      if (this.#memberSet().delete(element)) this.#takeOut(element);
      if (this.#shifted > most) return false;
    }
    for (const element of found) {
      this.#putIn(element);
      if (this.#shifted > most) return false;
    }
    return true;
  }

  /**
   * It has left its place in the tree, so it is looked for outwards from the last edit.
   * @param {Node} element
   */
  #takeOut(element) {
    const [front, back] = [this.#front, this.#back];
    let distance = 1;
    while (front[front.length - distance] !== element && back[back.length - distance] !== element) distance++;
    this.#split(front.length + (front[front.length - distance] === element ? 1 - distance : distance));
    front.pop();
  }

  /** @param {Node} element */
  #putIn(element) {
    this.#split(this.#placeFor(element));
    this.#front.push(element);
    this.#memberSet().add(element);
  }

  /** @param {number} length What `front` is to have. */
  #split(length) {
    const [front, back] = [this.#front, this.#back];
    this.#shifted += Math.abs(front.length - length);
    while (front.length > length) back.push(/** @type {Node} */ (front.pop()));
    while (front.length < length) front.push(/** @type {Node} */ (back.pop()));
  }

  /**
   * How many of the elements come before this one.
   * @param {Node} element
   */
  #placeFor(element) {
    const [front, back] = [this.#front, this.#back];
    const size = front.length + back.length;
    let [low, high] = [0, size];
    // The probes go outwards from the last edit in growing steps, and then halve what is left.
    for (let probe = Math.max(front.length - 1, 0), step = 1; low < high; step *= 2) {
      if (precedes(front[probe] ?? back[size - 1 - probe], element)) [low, probe] = [probe + 1, probe + step];
      else [high, probe] = [probe, probe - step];
      if (probe < low || probe >= high) probe = (low + high) >> 1;
    }
    return low;
  }
}

/**
 * @typedef {object} Criteria
 * @property {string[]} [attributes] Those that the selector or the test reads. Beyond these, they
 *   may depend only on the element's name and ancestors.
 * @property {(element: Node) => boolean} [test] A further condition.
 * @property {string} [key] What tells this search from others with the same selector.
 */

/** @type {(root: Node, selector: string, criteria?: Criteria) => Search & { list?: object }} */
function search(root, selector, criteria = {}) {
  const key = criteria.key ?? selector;
  /** @type {Map<string, Search>} */
  const searches = (stateOf(root).searches ??= new Map());
  let found = searches.get(key);
  if (found === undefined) {
    if (searches.size >= MAX_REMEMBERED) searches.clear();
    searches.set(key, (found = new Search(root, selector, criteria)));
  }
  return found;
}

/** @type {(root: Node, selector: string, criteria?: Criteria) => object} */
function liveSearch(root, selector, criteria) {
  const found = search(root, selector, criteria);
  return (found.list ??= /** @type {object} */ (elementCollection(found)));
}

module.exports = { Search, liveSearch, search };
