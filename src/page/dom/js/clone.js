'use strict';

const {
  copyNode,
  firstChildOf,
  hasHandlerAttribute,
  link,
  nextOf,
  documentOf,
  partnerOf,
  peekState,
  stateOf,
  tagOf,
} = require('native:dom');
const { ATTRIBUTE, DOCUMENT, contentOf } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/** The parts of a node's state that its copy gets too. */
const INHERITED = ['value', 'checked', 'indeterminate', 'started', 'publicId', 'systemId', 'encoding'];

/** @type {(node: Node, document: Node) => Node} */
function copyOne(node, document) {
  const { nodeType } = tagOf(node);
  if (nodeType === ATTRIBUTE) return require('./attr.js').copyAttr(node, document);
  const copy = copyNode(node, nodeType === DOCUMENT ? null : document);
  const state = peekState(node);
  if (state !== undefined) {
    for (const key of INHERITED) if (key in state) stateOf(copy)[key] = state[key];
  }
  if (hasHandlerAttribute(copy)) require('./inline_handlers.js').activateInlineHandlers(copy);
  return copy;
}

/** @type {(root: Node, document: Node, deep: boolean) => Node} */
function clone(root, document, deep) {
  const copy = copyOne(root, document);
  // Pairs of a node and its copy, whose children are still to be copied.
  const unfinished = deep ? [root, copy] : [];
  while (unfinished.length > 0) {
    const target = /** @type {Node} */ (unfinished.pop());
    const source = /** @type {Node} */ (unfinished.pop());
    const owner = documentOf(target);
    if (tagOf(source).html === 'template' && partnerOf(source)) unfinished.push(contentOf(source), contentOf(target));
    for (let child = firstChildOf(source); child !== null; child = nextOf(child)) {
      const childCopy = copyOne(child, owner);
      link(target, childCopy, null);
      if (firstChildOf(child) !== null || partnerOf(child) !== null) unfinished.push(child, childCopy);
    }
  }
  return copy;
}

module.exports = { clone };
