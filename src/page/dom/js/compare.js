'use strict';

// How two nodes relate.

const dom = require('native:dom');

/** @import { Node } from 'native:dom' */

const [DISCONNECTED, PRECEDING, FOLLOWING, CONTAINS, CONTAINED_BY, IMPLEMENTATION_SPECIFIC] = [1, 2, 4, 8, 16, 32];

/** Separate trees have no order, but the answer for two of them must not change. */
let treesOrdered = 0;

/**
 * A node, then each of its ancestors.
 * @param {Node} node
 */
function ancestry(node) {
  const chain = [node];
  for (let parent = dom.parentOf(node); parent !== null; parent = dom.parentOf(parent)) chain.push(parent);
  return chain;
}

/** @type {(node: Node) => Node} */
function rootOf(node) {
  return dom.isConnected(node) ? dom.documentOf(node) : /** @type {Node} */ (ancestry(node).pop());
}

/**
 * Where `other` is, seen from `node`.
 * @type {(node: Node, other: Node) => number}
 */
function comparePosition(node, other) {
  if (node === other) return 0;
  if (dom.contains(node, other)) return CONTAINED_BY | FOLLOWING;
  if (dom.contains(other, node)) return CONTAINS | PRECEDING;
  const [mine, theirs] = [rootOf(node), rootOf(other)];
  if (mine === theirs) return dom.precedes(node, other) ? FOLLOWING : PRECEDING;
  const rank = (/** @type {Node} */ root) => (dom.stateOf(root).rank ??= treesOrdered++);
  return DISCONNECTED | IMPLEMENTATION_SPECIFIC | (rank(mine) < rank(theirs) ? FOLLOWING : PRECEDING);
}

/** @type {(a: Node, b: Node) => boolean} */
function lookAlike(a, b) {
  const [tag, other] = [dom.tagOf(a), dom.tagOf(b)];
  const names = dom.attributeNames(a);
  return (
    tag.nodeName === other.nodeName &&
    tag.nodeType === other.nodeType &&
    tag.namespace === other.namespace &&
    dom.dataOf(a) === dom.dataOf(b) &&
    dom.childCount(a, false) === dom.childCount(b, false) &&
    names.length === dom.attributeCount(b) &&
    names.every(
      ([name, namespace]) => dom.getAttributeNS(a, name, namespace) === dom.getAttributeNS(b, name, namespace),
    )
  );
}

/** @type {(left: Node, right: Node) => boolean} */
function areEqual(left, right) {
  /** @type {(Node | null)[]} */
  let [a, b] = [left, right];
  for (; a !== null && b !== null; a = dom.following(a, left), b = dom.following(b, right)) {
    if (!lookAlike(a, b)) return false;
  }
  return true;
}

module.exports = { CONTAINED_BY, FOLLOWING, ancestry, areEqual, comparePosition, rootOf };
