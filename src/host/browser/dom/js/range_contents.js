'use strict';

// What lies between two boundary points: https://dom.spec.whatwg.org/#concept-range-extract.

const {
  childCount,
  childrenOf,
  contains,
  copyNode,
  dataOf,
  documentOf,
  indexOf,
  lastChildOf,
  parentOf,
  setData,
} = require('native:dom');
const { clone } = require('./clone.js');
const { CONTAINED_BY, FOLLOWING, ancestry, comparePosition } = require('./compare.js');
const { createFragment } = require('./fragment.js');
const { insert, replaceData } = require('./mutation.js');

/** @import { Node } from 'native:dom' */
/** @import { Point } from './live_ranges.js' */

/** @type {(node: Node) => boolean} */
const hasData = (node) => dataOf(node) !== undefined;

/** @type {(node: Node) => number} */
const lengthOf = (node) => (hasData(node) ? dataOf(node).length : childCount(node, false));

/**
 * The child of `ancestor` that `node` is or is in.
 * @type {(ancestor: Node, node: Node) => Node | undefined}
 */
const childTowards = (ancestor, node) => ancestry(node).find((candidate) => parentOf(candidate) === ancestor);

/**
 * -1 if `a` comes first, 1 if `b` does.
 * @type {(a: Point, b: Point) => number}
 */
function comparePoints(a, b) {
  if (a.node === b.node) return Math.sign(a.offset - b.offset);
  const position = comparePosition(a.node, b.node);
  if (!(position & FOLLOWING)) return -comparePoints(b, a);
  return position & CONTAINED_BY && indexOf(/** @type {Node} */ (childTowards(a.node, b.node))) < a.offset ? 1 : -1;
}

/** @type {(a: Node, b: Node) => Node} */
const commonAncestor = (a, b) => /** @type {Node} */ (ancestry(a).find((ancestor) => contains(ancestor, b)));

/**
 * Adds to `parent` what lies between two points: copies, or with `take` the nodes themselves.
 * @type {(parent: Node, start: Point, end: Point, take: boolean) => void}
 */
function collect(parent, start, end, take) {
  const common = commonAncestor(start.node, end.node);
  if (hasData(common)) {
    const piece = copyNode(common, documentOf(common));
    setData(piece, dataOf(common).slice(start.offset, end.offset));
    insert(parent, piece, null);
    if (take) replaceData(common, start.offset, end.offset - start.offset, '');
    return;
  }
  const [first, last] = [childTowards(common, start.node), childTowards(common, end.node)];
  const whole = childrenOf(common).slice(first ? indexOf(first) + 1 : start.offset, last ? indexOf(last) : end.offset);
  /** @type {(node: Node) => Node} */
  const shellOf = (node) => (hasData(node) ? parent : insert(parent, clone(node, documentOf(node), false), null));
  if (first) collect(shellOf(first), start, { node: first, offset: lengthOf(first) }, take);
  if (last) collect(shellOf(last), { node: last, offset: 0 }, end, take);
  const next = last ? lastChildOf(parent) : null;
  for (const node of whole) insert(parent, take ? node : clone(node, documentOf(node), true), next);
}

/** @type {(start: Point, end: Point, take: boolean) => Node} */
function contentsBetween(start, end, take) {
  const fragment = createFragment(documentOf(start.node));
  if (comparePoints(start, end) === 0) return fragment;
  const common = commonAncestor(start.node, end.node);
  const first = childTowards(common, start.node);
  const gap = first ? { node: common, offset: indexOf(first) + 1 } : { ...start };
  collect(fragment, { ...start }, { ...end }, take);
  if (take) for (const point of [start, end]) Object.assign(point, gap);
  return fragment;
}

module.exports = { commonAncestor, comparePoints, contentsBetween, hasData, lengthOf };
