'use strict';

const dom = require('native:dom');
const { EventTarget } = require('../../../web/js/event_target.js');
const { defineInterface, domError, requireArguments, requireInternal } = require('../../../web/js/webidl.js');
const { NodeList, childItems, liveList } = require('./collections.js');
const { insert, remove, replace, replaceAll, replaceData } = require('./mutation.js');
const { ATTRIBUTE, COMMENT, DOCTYPE, DOCUMENT, ELEMENT, FRAGMENT, TEXT } = require('./tags.js');

require('./event_tree.js');

/** @typedef {import('native:dom').Node} AnyNode */

const { dataOf, documentOf, firstChildOf, lastChildOf, nextOf, parentOf, previousOf, stateOf, tagOf, textOf } = dom;

/** @type {((document: AnyNode, data: string) => AnyNode) | undefined} */
let createText;

/** @type {(parent: AnyNode, text: string) => void} */
function setText(parent, text) {
  createText ??= require('./character_data.js').createText;
  replaceAll(parent, text === '' ? null : createText(documentOf(parent), text));
}

/** @type {(node: AnyNode) => string | null} */
function valueOf(node) {
  const { nodeType } = tagOf(node);
  if (nodeType === ATTRIBUTE) return require('./attr.js').valueOf(node);
  return nodeType === TEXT || nodeType === COMMENT ? dataOf(node) : null;
}

/** @type {(node: AnyNode, value: string) => void} */
function setValue(node, value) {
  const { nodeType } = tagOf(node);
  if (nodeType === ATTRIBUTE) require('./attr.js').setValue(node, value);
  else if (nodeType === TEXT || nodeType === COMMENT) replaceData(node, 0, Infinity, value);
}

/** Nodes are made in Rust, so this constructor, like most of its subclasses', only refuses. */
class Node extends EventTarget {
  constructor() {
    requireInternal(undefined);
    super();
  }

  get nodeType() {
    return tagOf(this).nodeType;
  }

  get nodeName() {
    const { nodeType, nodeName } = tagOf(this);
    if (nodeType === ATTRIBUTE) return require('./attr.js').nameOf(this);
    return nodeType === DOCTYPE ? dataOf(this) : nodeName;
  }

  get baseURI() {
    return require('./home.js').homeOf(this).load('native:net').baseUrl();
  }

  get isConnected() {
    return dom.isConnected(this);
  }

  get ownerDocument() {
    return tagOf(this).nodeType === DOCUMENT ? null : documentOf(this);
  }

  get parentNode() {
    return parentOf(this);
  }

  get parentElement() {
    const parent = parentOf(this);
    return parent !== null && tagOf(parent).nodeType === ELEMENT ? parent : null;
  }

  get childNodes() {
    return (stateOf(this).childNodes ??= liveList(NodeList, childItems(this, false)));
  }

  get firstChild() {
    return firstChildOf(this);
  }

  get lastChild() {
    return lastChildOf(this);
  }

  get previousSibling() {
    return previousOf(this);
  }

  get nextSibling() {
    return nextOf(this);
  }

  get nodeValue() {
    return valueOf(this);
  }

  set nodeValue(value) {
    setValue(this, `${value ?? ''}`);
  }

  get textContent() {
    const { nodeType } = tagOf(this);
    return nodeType === ELEMENT || nodeType === FRAGMENT ? textOf(this) : valueOf(this);
  }

  set textContent(value) {
    const { nodeType } = tagOf(this);
    if (nodeType === ELEMENT || nodeType === FRAGMENT) setText(this, `${value ?? ''}`);
    else setValue(this, `${value ?? ''}`);
  }

  getRootNode() {
    return require('./compare.js').rootOf(this);
  }

  hasChildNodes() {
    return firstChildOf(this) !== null;
  }

  normalize() {
    require('./character_data.js').normalize(this);
  }

  cloneNode(deep = false) {
    return require('./clone.js').clone(this, documentOf(this), deep);
  }

  /** @param {AnyNode | null} other */
  isSameNode(other) {
    return this === other;
  }

  /** @param {AnyNode | null} other */
  isEqualNode(other) {
    return other != null && require('./compare.js').areEqual(this, other);
  }

  /** @param {AnyNode} other */
  compareDocumentPosition(other) {
    return require('./compare.js').comparePosition(this, other);
  }

  /** @param {AnyNode | null} other */
  contains(other) {
    return other != null && dom.contains(this, other);
  }

  /** @param {AnyNode} node */
  appendChild(node) {
    return insert(this, node, null);
  }

  /**
   * @param {AnyNode} node
   * @param {AnyNode | null} child
   */
  insertBefore(node, child) {
    if (child === undefined) requireArguments(arguments.length, 2, "execute 'insertBefore' on 'Node'");
    return insert(this, node, child ?? null);
  }

  /**
   * @param {AnyNode} node
   * @param {AnyNode} child
   */
  replaceChild(node, child) {
    tagOf(child);
    replace(this, node, child);
    return child;
  }

  /** @param {AnyNode} child */
  removeChild(child) {
    if (parentOf(child) !== this)
      throw domError('NotFoundError', 'The node to be removed is not a child of this node.');
    remove(child);
    return child;
  }
}

defineInterface(Node, {
  ELEMENT_NODE: ELEMENT,
  ATTRIBUTE_NODE: ATTRIBUTE,
  TEXT_NODE: TEXT,
  CDATA_SECTION_NODE: 4,
  ENTITY_REFERENCE_NODE: 5,
  ENTITY_NODE: 6,
  PROCESSING_INSTRUCTION_NODE: 7,
  COMMENT_NODE: COMMENT,
  DOCUMENT_NODE: DOCUMENT,
  DOCUMENT_TYPE_NODE: DOCTYPE,
  DOCUMENT_FRAGMENT_NODE: FRAGMENT,
  NOTATION_NODE: 12,
  DOCUMENT_POSITION_DISCONNECTED: 1,
  DOCUMENT_POSITION_PRECEDING: 2,
  DOCUMENT_POSITION_FOLLOWING: 4,
  DOCUMENT_POSITION_CONTAINS: 8,
  DOCUMENT_POSITION_CONTAINED_BY: 16,
  DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC: 32,
});

Object.defineProperty(Node.prototype, Symbol.for('nodejs.util.inspect.custom'), {
  /**
   * The console shows an element by its markup.
   * @this {AnyNode}
   */
  value() {
    return dom.isNode(this) ? require('./markup.js').preview(this) : this;
  },
  configurable: true,
});

module.exports = { Node, setText };
