'use strict';

// The members that several node interfaces share.

const dom = require('native:dom');
const { requireArguments } = require('../../../web/js/webidl.js');
const { childItems, elementCollection, staticNodeList } = require('./collections.js');
const { checkInsertion, insert, remove, replace, replaceAll, splitTokens } = require('./mutation.js');
const { escapeIdentifier, query, select } = require('./selectors.js');
const { asciiLowercase, toNamespace } = require('./tags.js');

/** @import { Node } from 'native:dom' */

const { documentOf, isNode, nextOf, parentOf, previousOf, stateOf, tagOf } = dom;

const searches = () => require('./search.js');

/** An inline handler does not see these as variables: pages had functions of those names before nodes did. */
const UNSCOPABLE = ['after', 'append', 'before', 'prepend', 'remove', 'replaceChildren', 'replaceWith'];

/**
 * Copies each mixin's members, accessors included, to an interface.
 * @type {(type: Function, ...mixins: object[]) => void}
 */
function include(type, ...mixins) {
  for (const mixin of mixins) Object.defineProperties(type.prototype, Object.getOwnPropertyDescriptors(mixin));
  if (!mixins.includes(ParentNode) && !mixins.includes(ChildNode)) return;
  const value = Object.create(null);
  for (const name of UNSCOPABLE) if (name in type.prototype) value[name] = true;
  Object.defineProperty(type.prototype, Symbol.unscopables, { value, configurable: true });
}

/**
 * Gives a node that a constructor made the prototype of the subclass that was called.
 * @type {(node: Node, type: Function) => any}
 */
function constructedAs(node, { prototype }) {
  return Object.setPrototypeOf(node, prototype);
}

/** @type {((document: Node, data: string) => Node) | undefined} */
let createText;

/** @type {(near: Node, item: unknown) => Node} */
function asNode(near, item) {
  if (typeof item !== 'string' && isNode(item)) return item;
  createText ??= require('./character_data.js').createText;
  return createText(documentOf(near), `${item}`);
}

/**
 * One node that stands for the nodes and strings given to `append` and its kin.
 * @type {(near: Node, items: unknown[]) => Node}
 */
function toNode(near, items) {
  if (items.length === 1) return asNode(near, items[0]);
  const nodes = items.map((item) => asNode(near, item));
  const fragment = require('./fragment.js').createFragment(documentOf(near));
  for (const node of nodes) insert(fragment, node, null);
  return fragment;
}

/**
 * The nearest sibling in one direction that is not about to move.
 * @type {(node: Node, step: typeof nextOf, moving: unknown[]) => Node | null}
 */
function steadySibling(node, step, moving) {
  const leaving = new Set(moving);
  let sibling = step(node);
  while (sibling !== null && leaving.has(sibling)) sibling = step(sibling);
  return sibling;
}

/** @type {(parent: Node, name: string) => Node | undefined} */
const childNamed = (parent, name) =>
  require('./groups.js').firstNamed(parent, name, childItems(parent, true), (each) => parentOf(each) === parent);

const ParentNode = {
  get children() {
    return (stateOf(this).children ??= elementCollection({
      ...childItems(this, true),
      named: (name) => childNamed(this, name),
    }));
  },
  get firstElementChild() {
    return dom.childAt(this, 0, true);
  },
  get lastElementChild() {
    return dom.childAt(this, Math.max(dom.childCount(this, true) - 1, 0), true);
  },
  get childElementCount() {
    return dom.childCount(this, true);
  },

  /** @param {unknown[]} items */
  append(...items) {
    insert(this, toNode(this, items), null);
  },

  /** @param {unknown[]} items */
  prepend(...items) {
    insert(this, toNode(this, items), dom.firstChildOf(this));
  },

  /** @param {unknown[]} items */
  replaceChildren(...items) {
    const node = toNode(this, items);
    checkInsertion(this, node, null, dom.childrenOf(this));
    replaceAll(this, node);
  },

  /** @param {string} selector */
  querySelector(selector) {
    requireArguments(arguments.length, 1, "execute 'querySelector'");
    return query(this, `${selector}`);
  },

  /** @param {string} selector */
  querySelectorAll(selector) {
    requireArguments(arguments.length, 1, "execute 'querySelectorAll'");
    return staticNodeList(select(this, `${selector}`));
  },
};

const ChildNode = {
  /** @param {unknown[]} items */
  before(...items) {
    const parent = parentOf(this);
    if (parent === null) return;
    const previous = steadySibling(this, previousOf, items);
    insert(parent, toNode(this, items), previous === null ? dom.firstChildOf(parent) : nextOf(previous));
  },

  /** @param {unknown[]} items */
  after(...items) {
    const [parent, next] = [parentOf(this), steadySibling(this, nextOf, items)];
    if (parent !== null) insert(parent, toNode(this, items), next);
  },

  /** @param {unknown[]} items */
  replaceWith(...items) {
    const [parent, next] = [parentOf(this), steadySibling(this, nextOf, items)];
    if (parent === null) return;
    const node = toNode(this, items);
    if (parentOf(this) === parent) replace(parent, node, this);
    else insert(parent, node, next);
  },

  remove() {
    remove(this);
  },
};

const ElementSiblings = {
  get previousElementSibling() {
    return dom.previousElementOf(this);
  },
  get nextElementSibling() {
    return dom.nextElementOf(this);
  },
};

/** @type {(root: Node, key: string, test: (tag: import('native:dom').Tag) => boolean) => object} */
const withTag = (root, key, test) => searches().liveSearch(root, '*', { key, test: (element) => test(tagOf(element)) });

const ElementSearch = {
  /** @param {string} qualifiedName */
  getElementsByTagName(qualifiedName) {
    const name = `${qualifiedName}`;
    if (name === '*') return searches().liveSearch(this, name);
    if (/^[a-z][-\w]*$/i.test(name)) {
      // A selector ignores the case of any element's name.
      const test = (/** @type {Node} */ element) => tagOf(element).html !== '' || tagOf(element).name === name;
      return searches().liveSearch(this, name, { key: `/tag ${name}`, test });
    }
    return withTag(this, `/tag ${name}`, (tag) =>
      tag.html ? asciiLowercase(tag.nodeName) === asciiLowercase(name) : tag.nodeName === name,
    );
  },

  /**
   * @param {string | null} namespaceValue
   * @param {string} localName
   */
  getElementsByTagNameNS(namespaceValue, localName) {
    const [namespace, name] = [toNamespace(namespaceValue), `${localName}`];
    return withTag(
      this,
      `/namespace ${namespace} ${name}`,
      (tag) => (namespace === '*' || tag.namespace === namespace) && (name === '*' || tag.name === name),
    );
  },

  /** @param {string} classNames */
  getElementsByClassName(classNames) {
    const classes = splitTokens(`${classNames}`).map((name) => `.${escapeIdentifier(name)}`);
    return searches().liveSearch(this, classes.join('') || ':not(*)', { attributes: ['class'] });
  },
};

const ElementById = {
  /** @param {string} id */
  getElementById(id) {
    return dom.elementById(this, `${id}`);
  },
};

module.exports = {
  ChildNode,
  ElementById,
  ElementSearch,
  ElementSiblings,
  ParentNode,
  constructedAs,
  include,
};
