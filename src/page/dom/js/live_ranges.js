'use strict';

// Keeps the boundary points of ranges in place while the tree changes: https://dom.spec.whatwg.org/#concept-live-range.
//
// A point between children is kept as "after this child", so other children come and go without its knowing. A node
// lists the places that are tied to it, and points that meet share one place from then on. So a change costs the same
// however many ranges there are elsewhere.

const {
  childAt,
  contains,
  dataOf,
  following,
  indexOf,
  parentOf,
  peekState,
  previousOf,
  stateOf,
} = require('native:dom');

/** @import { Node } from 'native:dom' */
/** @typedef {{ node: Node, offset: number }} Point */
/**
 * `position` is `AFTER`, an offset in a text, or 0 for the start of any other node.
 * @typedef {{ anchor: Node, position: number, joined?: Place }} Place
 */

const AFTER = -1;

/** @type {Set<WeakRef<Place>>} */
const tracked = new Set();

/** The size at which to look for places that no range uses any more. */
let pruneAt = 64;

function allPlaces() {
  const places = [];
  for (const reference of tracked) {
    const place = reference.deref();
    if (place && !place.joined) places.push(place);
    else tracked.delete(reference);
  }
  return places;
}

/** @type {(anchor: Node) => Map<number, WeakRef<Place>> | undefined} */
const tiedTo = (anchor) => peekState(anchor)?.places;

/** @type {(anchor: Node, position: number) => Place} */
function placeAt(anchor, position) {
  const existing = tiedTo(anchor)?.get(position)?.deref();
  if (existing) return existing;
  if (tracked.size >= pruneAt) pruneAt = 2 * allPlaces().length + 64;
  const place = { anchor, position };
  const reference = new WeakRef(place);
  (stateOf(anchor).places ??= new Map()).set(position, reference);
  tracked.add(reference);
  return place;
}

/**
 * Unties the places at the positions that pass the test, and returns them.
 * @type {(anchor: Node, test: (position: number) => boolean) => Place[]}
 */
function untie(anchor, test) {
  const [tied, places] = [tiedTo(anchor), /** @type {Place[]} */ ([])];
  tied?.forEach((reference, position) => {
    const place = reference.deref();
    if (place && !test(position)) return;
    tied.delete(position);
    if (place) places.push(place);
  });
  return places;
}

/** @type {(place: Place, anchor: Node, position: number) => void} */
function tie(place, anchor, position) {
  Object.assign(place, { anchor, position, joined: tiedTo(anchor)?.get(position)?.deref() });
  if (!place.joined) (stateOf(anchor).places ??= new Map()).set(position, new WeakRef(place));
}

class LivePoint {
  #place;

  /** @param {Node} node */
  constructor(node) {
    this.#place = placeAt(node, 0);
  }

  #current() {
    let last = this.#place;
    while (last.joined) last = last.joined;
    // Other points came the same way, and are spared it.
    for (let place = this.#place; place.joined;) {
      const next = place.joined;
      place.joined = last;
      place = next;
    }
    return (this.#place = last);
  }

  get node() {
    const { anchor, position } = this.#current();
    return position === AFTER ? /** @type {Node} */ (parentOf(anchor)) : anchor;
  }

  get offset() {
    const { anchor, position } = this.#current();
    return position === AFTER ? indexOf(anchor) + 1 : position;
  }

  /** @param {Point} point */
  moveTo(point) {
    if (point instanceof LivePoint) {
      this.#place = point.#current();
      return;
    }
    const { node, offset } = point;
    const child = offset > 0 && dataOf(node) === undefined ? childAt(node, offset - 1, false) : null;
    this.#place = child ? placeAt(child, AFTER) : placeAt(node, offset);
  }
}

/**
 * The nodes at or inside `root` that places are tied to. It costs the lesser of the subtree and the number of places.
 * @param {Node} root
 */
function anchorsIn(root) {
  const anchors = [];
  /** @type {Node | null} */
  let node = root;
  for (let steps = 0; node !== null && steps <= tracked.size; steps++, node = following(node, root)) {
    if (tiedTo(node)?.size) anchors.push(node);
  }
  if (node === null) return anchors;
  return [...new Set(allPlaces().map(({ anchor }) => anchor))].filter((anchor) => contains(root, anchor));
}

/** @type {(node: Node, parent: Node) => void} */
function beforeRemoval(node, parent) {
  for (const anchor of anchorsIn(node)) {
    const previous = previousOf(node);
    for (const place of untie(anchor, () => true)) tie(place, previous ?? parent, previous ? AFTER : 0);
  }
}

/** @type {(node: Node, offset: number, removed: number, added: number) => void} */
function dataReplaced(node, offset, removed, added) {
  for (const place of untie(node, (position) => position > offset)) {
    tie(place, node, place.position <= offset + removed ? offset : place.position + added - removed);
  }
}

/** @type {(node: Node, offset: number, tail: Node) => void} */
function textSplit(node, offset, tail) {
  for (const place of untie(node, (position) => position > offset || position === AFTER)) {
    tie(place, tail, place.position === AFTER ? AFTER : place.position - offset);
  }
}

/**
 * The text of `joined`, the next sibling, now starts at `offset` in `node`.
 * @type {(node: Node, offset: number, joined: Node) => void}
 */
function textsJoined(node, offset, joined) {
  const between = tiedTo(node)?.get(AFTER)?.deref();
  tiedTo(node)?.delete(AFTER);
  if (between) tie(between, node, offset);
  for (const place of untie(joined, (position) => position !== AFTER)) tie(place, node, place.position + offset);
}

// Any realm may change any document, so the first to load this serves them all.
module.exports = require('native:engine').acrossRealms('live ranges', {
  LivePoint,
  beforeRemoval,
  dataReplaced,
  textSplit,
  textsJoined,
});
