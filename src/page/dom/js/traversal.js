'use strict';

// TreeWalker and NodeIterator: https://dom.spec.whatwg.org/#traversal.

const { contains, firstChildOf, following, lastChildOf, nextOf, parentOf, previousOf, tagOf } = require('native:dom');
const { INTERNAL, defineInterface, requireInternal } = require('../../../web/js/webidl.js');
const { changes } = require('./mutation.js');

/** @import { Node } from 'native:dom' */
/** @typedef {(node: Node) => Node | null} Step */
/** @typedef {{ root: Node, whatToShow: number, filter: any }} View */

const [ACCEPT, REJECT, SKIP] = [1, 2, 3];

const NodeFilter = Object.freeze({
  FILTER_ACCEPT: ACCEPT,
  FILTER_REJECT: REJECT,
  FILTER_SKIP: SKIP,
  SHOW_ALL: 0xffffffff,
  SHOW_ELEMENT: 0x1,
  SHOW_ATTRIBUTE: 0x2,
  SHOW_TEXT: 0x4,
  SHOW_CDATA_SECTION: 0x8,
  SHOW_PROCESSING_INSTRUCTION: 0x40,
  SHOW_COMMENT: 0x80,
  SHOW_DOCUMENT: 0x100,
  SHOW_DOCUMENT_TYPE: 0x200,
  SHOW_DOCUMENT_FRAGMENT: 0x400,
});

/** @type {(view: View, node: Node) => number} */
function judge({ whatToShow, filter }, node) {
  if (!(whatToShow & (1 << (tagOf(node).nodeType - 1)))) return SKIP;
  if (filter === null) return ACCEPT;
  return (typeof filter === 'function' ? filter(node) : filter.acceptNode(node)) & 0xffff;
}

/**
 * The last of a node's descendants in tree order, or the node.
 * @param {Node} node
 */
function lastInside(node) {
  for (let child = lastChildOf(node); child !== null; child = lastChildOf(node)) node = child;
  return node;
}

/**
 * The first accepted node from `node` on, going `down` into whatever is not rejected and `along` otherwise.
 * It climbs out of a parent only if `mayLeave` that.
 * @type {(view: View, node: Node, down: Step, along: Step,
 *   mayLeave: (parent: Node) => boolean, enterFirst: boolean) => Node | null}
 */
function search(view, node, down, along, mayLeave, enterFirst) {
  for (let enter = enterFirst; ;) {
    let next = enter ? down(node) : null;
    while (next === null) {
      if (node === view.root) return null;
      next = along(node);
      if (next !== null) break;
      const parent = parentOf(node);
      if (parent === null || !mayLeave(parent)) return null;
      node = parent;
    }
    const verdict = judge(view, (node = next));
    if (verdict === ACCEPT) return node;
    enter = verdict !== REJECT;
  }
}

/** @type {(view: View, node: Node) => Node | null} */
function searchBack(view, node) {
  while (node !== view.root) {
    const previous = previousOf(node);
    const next = previous ?? parentOf(node);
    if (next === null) return null;
    let verdict = judge(view, (node = next));
    while (previous !== null && verdict !== REJECT && lastChildOf(node) !== null) {
      verdict = judge(view, (node = /** @type {Node} */ (lastChildOf(node))));
    }
    if (verdict === ACCEPT) return node;
  }
  return null;
}

/** @type {(type: Function, viewOf: (self: any) => View) => void} */
function exposeView({ prototype }, viewOf) {
  for (const key of /** @type {const} */ (['root', 'whatToShow', 'filter'])) {
    Object.defineProperty(prototype, key, {
      get() {
        return viewOf(this)[key];
      },
      configurable: true,
    });
  }
}

class TreeWalker {
  #view;
  #current;

  static {
    exposeView(this, (/** @type {TreeWalker} */ self) => self.#view);
  }

  /**
   * @param {unknown} key
   * @param {View} view
   */
  constructor(key, view) {
    requireInternal(key);
    this.#view = view;
    this.#current = view.root;
  }

  /** @param {Node | null} node */
  #moveTo(node) {
    if (node !== null) this.#current = node;
    return node;
  }

  /**
   * @param {Step} down
   * @param {Step} along
   */
  #child(down, along) {
    const start = this.#current;
    return down(start) && this.#moveTo(search(this.#view, start, down, along, (parent) => parent !== start, true));
  }

  /**
   * @param {Step} down
   * @param {Step} along
   */
  #sibling(down, along) {
    const view = this.#view;
    return this.#moveTo(
      search(
        view,
        this.#current,
        down,
        along,
        (parent) => parent !== view.root && judge(view, parent) !== ACCEPT,
        false,
      ),
    );
  }

  get currentNode() {
    return this.#current;
  }

  set currentNode(node) {
    this.#current = checkNode(node);
  }

  parentNode() {
    /** @type {Node | null} */
    let node = this.#current;
    do node = node === this.#view.root ? null : parentOf(node);
    while (node !== null && judge(this.#view, node) !== ACCEPT);
    return this.#moveTo(node);
  }

  firstChild() {
    return this.#child(firstChildOf, nextOf);
  }

  lastChild() {
    return this.#child(lastChildOf, previousOf);
  }

  nextSibling() {
    return this.#sibling(firstChildOf, nextOf);
  }

  previousSibling() {
    return this.#sibling(lastChildOf, previousOf);
  }

  nextNode() {
    return this.#moveTo(search(this.#view, this.#current, firstChildOf, nextOf, () => true, true));
  }

  previousNode() {
    return this.#moveTo(searchBack(this.#view, this.#current));
  }
}
defineInterface(TreeWalker);

/** @type {(node: Node, root: Node) => Node | null} */
function preceding(node, root) {
  const previous = previousOf(node);
  return node === root ? null : previous ? lastInside(previous) : parentOf(node);
}

class NodeIterator {
  #view;
  #reference;
  #before = true;
  /** What came before the reference node, from which to go on if a script removes that. */
  #fallback;
  /** While neither has changed, the reference node is still inside the root. */
  #checked = { moves: -1, parent: /** @type {Node | null} */ (null) };

  static {
    exposeView(this, (/** @type {NodeIterator} */ self) => self.#view);
  }

  /**
   * @param {unknown} key
   * @param {View} view
   */
  constructor(key, view) {
    requireInternal(key);
    this.#view = view;
    this.#reference = this.#fallback = view.root;
  }

  /** @param {boolean} backward */
  #traverse(backward) {
    const { root } = this.#view;
    const { elements: moves } = changes;
    const mayHaveLeft = moves !== this.#checked.moves || parentOf(this.#reference) !== this.#checked.parent;
    if (mayHaveLeft && !contains(root, this.#reference))
      [this.#reference, this.#before] = [contains(root, this.#fallback) ? this.#fallback : root, false];
    const step = backward ? preceding : following;
    let node = this.#before === backward ? step(this.#reference, root) : this.#reference;
    while (node !== null && judge(this.#view, node) !== ACCEPT) node = step(node, root);
    if (node !== null)
      [this.#reference, this.#before, this.#fallback] = [node, backward, preceding(node, root) ?? root];
    this.#checked = { moves, parent: parentOf(this.#reference) };
    return node;
  }

  get referenceNode() {
    return this.#reference;
  }

  get pointerBeforeReferenceNode() {
    return this.#before;
  }

  nextNode() {
    return this.#traverse(false);
  }

  previousNode() {
    return this.#traverse(true);
  }
}
defineInterface(NodeIterator);

/** @type {(node: Node) => Node} */
const checkNode = (node) => tagOf(node) && node;

/** @type {(root: Node, whatToShow: number, filter: unknown) => View} */
const toView = (root, whatToShow, filter) => ({ root: checkNode(root), whatToShow: whatToShow >>> 0, filter });

/** @param {Parameters<typeof toView>} view */
const createTreeWalker = (...view) => new TreeWalker(INTERNAL, toView(...view));

/** @param {Parameters<typeof toView>} view */
const createNodeIterator = (...view) => new NodeIterator(INTERNAL, toView(...view));

module.exports = { NodeFilter, NodeIterator, TreeWalker, createNodeIterator, createTreeWalker };
