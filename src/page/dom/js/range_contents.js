'use strict';

// What lies between two boundary points: https://dom.spec.whatwg.org/#concept-range-extract.

const {
  childAt,
  childCount,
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
/** @typedef {InstanceType<typeof import('./live_ranges.js').LivePoint>} LivePoint */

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
function commonAncestor(a, b) {
  const above = new Set(ancestry(b));
  return /** @type {Node} */ (ancestry(a).find((ancestor) => above.has(ancestor)));
}

/** @type {(parent: Node, from: number, to: number) => Node[]} */
const childrenBetween = (parent, from, to) =>
  Array.from({ length: to - from }, (_, index) => /** @type {Node} */ (childAt(parent, from + index, false)));

/** @type {(parent: Node, nodes: Node[], next: Node | null, take: boolean) => void} */
function addNodes(parent, nodes, next, take) {
  for (const node of nodes) insert(parent, take ? node : clone(node, documentOf(node), true), next);
}

/** @type {(parent: Node, node: Node, from: number, to: number, take: boolean) => void} */
function addData(parent, node, from, to, take) {
  const piece = copyNode(node, documentOf(node));
  setData(piece, dataOf(node).slice(from, to));
  insert(parent, piece, null);
  if (take) replaceData(node, from, to - from, '');
}

/**
 * Adds to `fragment` the part of a child of `common` that lies after `point`, or else before it.
 * @type {(fragment: Node, common: Node, point: Point, after: boolean, take: boolean) => void}
 */
function addPart(fragment, common, point, after, take) {
  const above = ancestry(point.node);
  /** @type {Node | undefined} The copy of the level below. */
  let inner;
  for (const [level, node] of above.slice(0, above.indexOf(common)).entries()) {
    const edge = level === 0 ? point.offset : indexOf(above[level - 1]) + Number(after);
    const [from, to] = after ? [edge, lengthOf(node)] : [0, edge];
    const shell = hasData(node) ? createFragment(documentOf(node)) : clone(node, documentOf(node), false);
    if (inner) insert(shell, inner, null);
    if (hasData(node)) addData(shell, node, from, to, take);
    else addNodes(shell, childrenBetween(node, from, to), after ? null : lastChildOf(shell), take);
    inner = shell;
  }
  if (inner) insert(fragment, inner, null);
}

/**
 * Adds to `fragment` what lies between two points: copies, or with `take` the nodes themselves.
 * @type {(fragment: Node, common: Node, start: Point, end: Point, take: boolean) => void}
 */
function collect(fragment, common, start, end, take) {
  if (hasData(common)) return addData(fragment, common, start.offset, end.offset, take);
  const [first, last] = [childTowards(common, start.node), childTowards(common, end.node)];
  const whole = childrenBetween(common, first ? indexOf(first) + 1 : start.offset, last ? indexOf(last) : end.offset);
  addPart(fragment, common, start, true, take);
  addPart(fragment, common, end, false, take);
  addNodes(fragment, whole, last ? lastChildOf(fragment) : null, take);
}

/** @type {(start: LivePoint, end: LivePoint, take: boolean) => Node} */
function contentsBetween(start, end, take) {
  const [from, to] = [start, end].map(({ node, offset }) => ({ node, offset }));
  const fragment = createFragment(documentOf(from.node));
  if (comparePoints(from, to) === 0) return fragment;
  const common = commonAncestor(from.node, to.node);
  const first = childTowards(common, from.node);
  const gap = first ? { node: common, offset: indexOf(first) + 1 } : from;
  collect(fragment, common, from, to, take);
  if (take) for (const point of [start, end]) point.moveTo(gap);
  return fragment;
}

module.exports = { commonAncestor, comparePoints, contentsBetween, hasData, lengthOf };
