'use strict';

// Keeps lists of elements up to date.
//
// While such lists are being read, changes are written to a journal, and a list catches up by looking only at the
// elements named there. It searches afresh only after changes in proportion to what that costs. So a loop that changes
// the tree as it reads a list is linear.

const { contains, descendantCount } = require('native:dom');
const { listeners } = require('./mutation.js');
const { matches, select } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/** Any list catches up with this many changes. */
const FEW = 16;

/** Catching up with one change costs about as much as searching this many nodes, or listing this many matches. */
const [NODES_PER_CHANGE, MATCHES_PER_CHANGE] = [64, 8];

/**
 * Without an `attribute`, the element moved, and its descendants with it.
 * @type {{ element: WeakRef<Node>, attribute?: string }[]}
 */
let journal = [];

/** How many changes came before the journal's first, and before the last reading. */
let [forgotten, lastRead] = [0, 0];

/** The most changes that any list would catch up with. */
let capacity = FEW;

/**
 * The attributes that any list depends on.
 * @type {Set<string>}
 */
const relevant = new Set();

/** @type {(element: Node, attribute?: string) => void} */
function note(element, attribute) {
  if (forgotten + journal.length - lastRead >= capacity) return stopRecording();
  if (journal.push({ element: new WeakRef(element), attribute }) < 2 * capacity) return;
  journal = journal.slice(capacity);
  forgotten += capacity;
}

/** Makes every list search afresh. Until one does, changes cost nothing. */
function stopRecording() {
  forgotten += journal.length + 1;
  [journal, capacity] = [[], FEW];
  listeners.searches = undefined;
}

const recorder = {
  /** @param {Node} element */
  moved: (element) => note(element),

  /**
   * Also for the state that stands in for an attribute, such as `checked`.
   * @type {(element: Node, name: string) => void}
   */
  attributeChanged(element, name) {
    if (relevant.has(name)) note(element, name);
  },
};

/**
 * The elements that may have joined or left a list, or moved in it. Nothing, if they are more than `most`.
 * @type {(seen: number, attributes: string[], most: number) => Set<Node> | undefined}
 */
function affectedSince(seen, attributes, most) {
  if (seen < forgotten || forgotten + journal.length - seen > most) return undefined;
  /** @type {Set<Node>} */
  const affected = new Set();
  for (let index = seen - forgotten; index < journal.length; index++) {
    const [element, { attribute }] = [journal[index].element.deref(), journal[index]];
    if (element === undefined || (attribute !== undefined && !attributes.includes(attribute))) continue;
    const inside = attribute === undefined ? select(element, '*', most) : [];
    for (const each of [element, ...inside]) affected.add(each);
    if (affected.size > most) return undefined;
  }
  return affected;
}

/**
 * @typedef {object} List
 * @property {(found: Node[]) => void} rebuild Takes all the matches, in tree order.
 * @property {(affected: Set<Node>, found: Node[]) => boolean} revise Takes the elements that changed, and those of them
 *   that match now. Returns false to be rebuilt instead.
 */

/**
 * Returns the function that brings `list` up to date with the matches inside `root`.
 * @type {(root: Node, selector: string, attributes: string[], list: List) => () => void}
 */
function follow(root, selector, attributes, list) {
  attributes.forEach((name) => relevant.add(name));
  /** @param {Node} element */
  const isMatch = (element) => matches(element, selector) && element !== root && contains(root, element);
  let [seen, most] = [-1, FEW];
  return () => {
    if (seen === forgotten + journal.length) return;
    const affected = affectedSince(seen, attributes, most);
    if (affected === undefined || !list.revise(affected, [...affected].filter(isMatch))) {
      const found = select(root, selector);
      list.rebuild(found);
      most = FEW + Math.floor(descendantCount(root) / NODES_PER_CHANGE + found.length / MATCHES_PER_CHANGE);
    }
    seen = lastRead = forgotten + journal.length;
    capacity = Math.max(capacity, most);
    listeners.searches = recorder;
  };
}

// Any realm may change any document, so the first to load this serves them all.
module.exports = require('native:engine').acrossRealms('journal', { follow, recorder });
