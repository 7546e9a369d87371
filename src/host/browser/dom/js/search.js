'use strict';

// Live lists of the elements that match a selector.
//
// While such lists are being read, changes are written to a journal, and a list catches up by looking only at the
// nodes named there. So a loop that changes the tree as it reads a list does not search the tree at each turn.

const { contains, precedes, stateOf } = require('native:dom');
const { elementCollection } = require('./collections.js');
const { listeners } = require('./mutation.js');
const { matches, select } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/** A list that is further behind than this many changes, or has more elements to move, searches afresh. */
const MAX_BEHIND = 256;

/** A node remembers this many of its searches, so that asking for one in a loop does not start it anew. */
const MAX_REMEMBERED = 32;

/**
 * `deep` is whether the element's descendants changed with it.
 * @type {{ element: WeakRef<Node>, deep: boolean }[]}
 */
let journal = [];

/** How many changes came before the journal's first, and before the last reading. */
let [forgotten, lastRead] = [0, 0];

/**
 * The attributes that any search depends on.
 * @type {Set<string>}
 */
const relevant = new Set();

/** @type {(element: Node, deep: boolean) => void} */
function note(element, deep) {
  if (forgotten + journal.length - lastRead >= MAX_BEHIND) return recorder.lostTrack();
  if (journal.push({ element: new WeakRef(element), deep }) < 2 * MAX_BEHIND) return;
  journal = journal.slice(MAX_BEHIND);
  forgotten += MAX_BEHIND;
}

const recorder = {
  /** @param {Node} element */
  moved: (element) => note(element, true),

  /** @type {(element: Node, name: string) => void} */
  attributeChanged(element, name) {
    if (relevant.has(name)) note(element, false);
  },

  /** Makes every list search afresh. Until one does, changes cost nothing. */
  lostTrack() {
    forgotten += journal.length + 1;
    journal = [];
    listeners.searches = undefined;
  },
};

class Search {
  /** The elements are `front`, then `back` reversed, so that an edit near the last one moves few of them. */
  #front = /** @type {Node[]} */ ([]);
  #back = /** @type {Node[]} */ ([]);
  /** @type {Set<Node> | undefined} */
  #members;
  #seen = -1;
  #root;
  #selector;
  #test;

  /**
   * @param {Node} root
   * @param {string} selector
   * @param {(element: Node) => boolean} [test]
   */
  constructor(root, selector, test) {
    this.#root = root;
    this.#selector = selector;
    this.#test = test;
  }

  size() {
    if (this.#seen !== forgotten + journal.length) this.#update();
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

  #memberSet() {
    return (this.#members ??= new Set(this.#front));
  }

  #update() {
    const affected = this.#seen < forgotten ? undefined : affectedSince(this.#seen);
    if (affected === undefined) {
      const found = select(this.#root, this.#selector);
      [this.#front, this.#back, this.#members] = [this.#test ? found.filter(this.#test) : found, [], undefined];
    } else {
      // All go out before any goes in, since a place is found by comparing with the rest.
      for (const element of affected) if (this.#memberSet().delete(element)) this.#takeOut(element);
      for (const element of affected) if (this.#accepts(element)) this.#putIn(element);
    }
    this.#seen = lastRead = forgotten + journal.length;
    listeners.searches = recorder;
  }

  /** @param {Node} element */
  #accepts(element) {
    const isMatch = matches(element, this.#selector) && (this.#test?.(element) ?? true);
    return isMatch && element !== this.#root && contains(this.#root, element);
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
    // The first probe is at the end, where most elements are added.
    for (let probe = size - 1; low < high; probe = (low + high) >> 1) {
      if (precedes(front[probe] ?? back[size - 1 - probe], element)) low = probe + 1;
      else high = probe;
    }
    return low;
  }
}

/**
 * The elements that may have joined or left a list, or moved in it. Nothing, if they are many.
 * @param {number} seen
 */
function affectedSince(seen) {
  /** @type {Set<Node>} */
  const affected = new Set();
  for (let index = seen - forgotten; index < journal.length; index++) {
    const element = journal[index].element.deref();
    if (element === undefined) continue;
    const inside = journal[index].deep ? select(element, '*', MAX_BEHIND) : [];
    for (const each of [element, ...inside]) affected.add(each);
    if (affected.size > MAX_BEHIND) return undefined;
  }
  return affected;
}

/**
 * @typedef {object} Criteria
 * @property {string[]} [attributes] Those that the selector or the test reads. They read no other state.
 * @property {(element: Node) => boolean} [test] A further condition.
 * @property {string} [key] What tells this search from others with the same selector.
 */

/** @type {(root: Node, selector: string, criteria?: Criteria) => Search & { list?: object }} */
function search(root, selector, { attributes, test, key = selector } = {}) {
  /** @type {Map<string, Search>} */
  const searches = (stateOf(root).searches ??= new Map());
  let found = searches.get(key);
  if (found === undefined) {
    if (searches.size >= MAX_REMEMBERED) searches.clear();
    attributes?.forEach((name) => relevant.add(name));
    searches.set(key, (found = new Search(root, selector, test)));
  }
  return found;
}

/** @type {(root: Node, selector: string, criteria?: Criteria) => object} */
function liveSearch(root, selector, criteria) {
  const found = search(root, selector, criteria);
  return (found.list ??= /** @type {object} */ (elementCollection(found)));
}

module.exports = { liveSearch, recorder, search };
