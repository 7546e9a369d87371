'use strict';

// Keeps the boundary points of ranges in place while the tree changes: https://dom.spec.whatwg.org/#concept-live-range.

const { contains, indexOf, parentOf } = require('native:dom');

/** @import { Node } from 'native:dom' */
/** @typedef {{ node: Node, offset: number }} Point */

/** @type {Set<WeakRef<Point>>} */
const tracked = new Set();

/** The size at which to look for points that no range uses any more. */
let pruneAt = 64;

/** @param {(point: Point) => void} adjust */
function eachPoint(adjust) {
  for (const reference of tracked) {
    const point = reference.deref();
    if (point) adjust(point);
    else tracked.delete(reference);
  }
}

/** @type {(node: Node, offset: number) => Point} */
function livePoint(node, offset) {
  if (tracked.size >= pruneAt) {
    eachPoint(() => {});
    pruneAt = 2 * tracked.size + 64;
  }
  const point = { node, offset };
  tracked.add(new WeakRef(point));
  return point;
}

/** @type {(node: Node, parent: Node) => void} */
function beforeRemoval(node, parent) {
  eachPoint((point) => {
    if (contains(node, point.node)) Object.assign(point, { node: parent, offset: indexOf(node) });
    else if (point.node === parent && point.offset > indexOf(node)) point.offset--;
  });
}

/** @type {(parent: Node, next: Node, count: number) => void} */
function beforeInsertion(parent, next, count) {
  eachPoint((point) => {
    if (point.node === parent && point.offset > indexOf(next)) point.offset += count;
  });
}

/** @type {(node: Node, offset: number, removed: number, added: number) => void} */
function dataReplaced(node, offset, removed, added) {
  eachPoint((point) => {
    if (point.node !== node || point.offset <= offset) return;
    point.offset = point.offset <= offset + removed ? offset : point.offset + added - removed;
  });
}

/** @type {(node: Node, offset: number, tail: Node) => void} */
function textSplit(node, offset, tail) {
  eachPoint((point) => {
    if (point.node === node && point.offset > offset)
      Object.assign(point, { node: tail, offset: point.offset - offset });
    else if (point.node === parentOf(node) && point.offset === indexOf(tail)) point.offset++;
  });
}

/**
 * `joined`'s text now starts at `offset` in `node`.
 * @type {(node: Node, offset: number, joined: Node) => void}
 */
function textsJoined(node, offset, joined) {
  eachPoint((point) => {
    if (point.node === joined) Object.assign(point, { node, offset: point.offset + offset });
    else if (point.node === parentOf(node) && point.offset === indexOf(joined)) Object.assign(point, { node, offset });
  });
}

module.exports = { beforeInsertion, beforeRemoval, dataReplaced, livePoint, textSplit, textsJoined };
