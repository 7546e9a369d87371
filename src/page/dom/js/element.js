'use strict';

const dom = require('native:dom');
const { defineInterface, domError, refuse, requireArguments } = require('../../../web/js/webidl.js');
const { createText } = require('./character_data.js');
const { ElementGeometry } = require('./geometry.js');
const { parseFragment } = require('./markup.js');
const { ChildNode, ElementSearch, ElementSiblings, ParentNode, include } = require('./mixins.js');
const { changeAttribute, insert, replace, replaceAll } = require('./mutation.js');
const { Node } = require('./node.js');
const { matches, nearest } = require('./selectors.js');
const {
  ATTRIBUTE,
  DOCUMENT,
  ELEMENT,
  asciiLowercase,
  checkName,
  contentOf,
  splitName,
  toNamespace,
} = require('./tags.js');

/** @typedef {import('native:dom').Node} AnyNode */

const { findAttribute, getAttribute, getAttributeNS, parentOf, stateOf, tagOf } = dom;
/** @type {typeof import('./token_list.js') | undefined} */
let tokenLists;

const attr = () => require('./attr.js');

/** Names known to be valid, in lower case and without a prefix: nearly all, and they need no more checks. */
const plainNames = new Set();
const MAX_PLAIN_NAMES = 1024;

/**
 * Sets the attribute with a qualified name.
 * @type {(element: AnyNode, name: string, value: string) => void}
 */
function setAttribute(element, name, value) {
  if (plainNames.has(name)) return changeAttribute(element, name, value);
  const lowercase = asciiLowercase(checkName(name, ATTRIBUTE));
  if (lowercase === name && !/:|^xmlns$/.test(name) && plainNames.size < MAX_PLAIN_NAMES) plainNames.add(name);
  const [local, namespace] = findAttribute(element, name) ?? [tagOf(element).html ? lowercase : name, null];
  changeAttribute(element, local, value, namespace);
}

/** @type {(element: AnyNode, name: string) => void} */
function removeAttribute(element, name) {
  const found = findAttribute(element, name);
  if (found) changeAttribute(element, found[0], null, found[1]);
}

/**
 * The parent and next sibling that an `insertAdjacent…` position means.
 * @type {(element: AnyNode, position: string) => (AnyNode | null)[]}
 */
function adjacent(element, position) {
  switch (asciiLowercase(`${position}`)) {
    case 'beforebegin':
      return [parentOf(element), element];
    case 'afterbegin':
      return [element, dom.firstChildOf(element)];
    case 'beforeend':
      return [element, null];
    case 'afterend':
      return [parentOf(element), dom.nextOf(element)];
    default:
      throw domError(
        'SyntaxError',
        `'${position}' is not one of 'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'.`,
      );
  }
}

/** @type {(element: AnyNode, position: string, node: AnyNode) => AnyNode | null} */
function insertAdjacent(element, position, node) {
  const [parent, next] = adjacent(element, position);
  return parent && insert(parent, node, next);
}

/** @type {(parent: AnyNode | null) => AnyNode} */
function markupParent(parent) {
  if (parent !== null && tagOf(parent).nodeType !== DOCUMENT) return parent;
  throw domError('NoModificationAllowedError', 'The element has no parent element.');
}

/** @param {unknown} value */
const toMarkup = (value) => (value === null ? '' : `${value}`);

class Element extends Node {
  get namespaceURI() {
    return tagOf(this).namespace;
  }

  get prefix() {
    return tagOf(this).prefix;
  }

  get localName() {
    return tagOf(this).name;
  }

  get tagName() {
    return tagOf(this).nodeName;
  }

  get id() {
    return getAttribute(this, 'id') ?? '';
  }

  set id(value) {
    changeAttribute(this, 'id', `${value}`);
  }

  get className() {
    return getAttribute(this, 'class') ?? '';
  }

  set className(value) {
    changeAttribute(this, 'class', `${value}`);
  }

  get classList() {
    return (stateOf(this).classList ??= (tokenLists ??= require('./token_list.js')).tokenList(this, 'class'));
  }

  set classList(value) {
    changeAttribute(this, 'class', `${value}`);
  }

  get attributes() {
    return (stateOf(this).attributeMap ??= attr().attributeMap(this));
  }

  get shadowRoot() {
    return null;
  }

  get innerHTML() {
    return dom.serialize(this, false);
  }

  set innerHTML(value) {
    const html = toMarkup(value);
    replaceAll(tagOf(this).html === 'template' ? contentOf(this) : this, parseFragment(this, html));
  }

  get outerHTML() {
    return dom.serialize(this, true);
  }

  set outerHTML(value) {
    const [html, parent] = [toMarkup(value), parentOf(this)];
    if (parent !== null) replace(parent, parseFragment(markupParent(parent), html), this);
  }

  hasAttributes() {
    return dom.attributeCount(this) > 0;
  }

  getAttributeNames() {
    return dom.attributeNames(this).map(attr().qualifiedName);
  }

  /** @param {string} name */
  getAttribute(name) {
    return getAttribute(this, `${name}`);
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  getAttributeNS(namespace, name) {
    return getAttributeNS(this, `${name}`, toNamespace(namespace));
  }

  /** @param {string} name */
  hasAttribute(name) {
    return getAttribute(this, `${name}`) !== null;
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  hasAttributeNS(namespace, name) {
    return getAttributeNS(this, `${name}`, toNamespace(namespace)) !== null;
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  setAttribute(name, value) {
    if (value === undefined) requireArguments(arguments.length, 2, "execute 'setAttribute' on 'Element'");
    setAttribute(this, `${name}`, `${value}`);
  }

  /**
   * @param {string | null} namespaceValue
   * @param {string} qualifiedName
   * @param {string} value
   */
  setAttributeNS(namespaceValue, qualifiedName, value) {
    const [name, namespace, prefix] = splitName(namespaceValue, `${qualifiedName}`, ATTRIBUTE);
    changeAttribute(this, name, `${value}`, namespace, prefix);
  }

  /** @param {string} name */
  removeAttribute(name) {
    removeAttribute(this, `${name}`);
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  removeAttributeNS(namespace, name) {
    changeAttribute(this, `${name}`, null, toNamespace(namespace));
  }

  /**
   * @param {string} qualifiedName
   * @param {boolean} [force]
   */
  toggleAttribute(qualifiedName, force = undefined) {
    const name = checkName(`${qualifiedName}`, ATTRIBUTE);
    const present = getAttribute(this, name) !== null;
    const wanted = force === undefined ? !present : !!force;
    if (wanted && !present) setAttribute(this, name, '');
    if (present && !wanted) removeAttribute(this, name);
    return wanted;
  }

  /** @param {string} name */
  getAttributeNode(name) {
    return attr().attrNamed(this, `${name}`);
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  getAttributeNodeNS(namespace, name) {
    return attr().attrIn(this, toNamespace(namespace), `${name}`);
  }

  /** @param {AnyNode} node */
  setAttributeNode(node) {
    return attr().attach(this, node);
  }

  /** @param {AnyNode} node */
  setAttributeNodeNS(node) {
    return attr().attach(this, node);
  }

  /** @param {AnyNode} node */
  removeAttributeNode(node) {
    return attr().detach(this, node);
  }

  /** @param {string} selector */
  matches(selector) {
    return matches(this, `${selector}`);
  }

  /** @param {string} selector */
  webkitMatchesSelector(selector) {
    return matches(this, `${selector}`);
  }

  /** @param {string} selector */
  closest(selector) {
    return nearest(this, `${selector}`);
  }

  /**
   * @param {string} position
   * @param {AnyNode} element
   */
  insertAdjacentElement(position, element) {
    if (tagOf(element).nodeType !== ELEMENT) throw new TypeError("The value is not of type 'Element'.");
    return insertAdjacent(this, position, element);
  }

  /**
   * @param {string} position
   * @param {string} text
   */
  insertAdjacentText(position, text) {
    insertAdjacent(this, position, createText(dom.documentOf(this), `${text}`));
  }

  /**
   * @param {string} position
   * @param {string} html
   */
  insertAdjacentHTML(position, html) {
    const [parent, next] = adjacent(this, position);
    const context = markupParent(parent);
    insert(context, parseFragment(tagOf(context).html === 'html' ? dom.documentOf(this) : context, `${html}`), next);
  }

  /**
   * @param {unknown} keyframes
   * @param {unknown} [options]
   */
  animate(keyframes, options = undefined) {
    return require('./animation.js').animate(this, keyframes, options);
  }

  /** @param {{ subtree?: boolean }} [options] */
  getAnimations(options = undefined) {
    return require('./animation.js').animationsOf(this, !!options?.subtree);
  }
}
include(Element, ParentNode, ChildNode, ElementSiblings, ElementSearch, ElementGeometry);
refuse(Element, [
  'attachShadow',
  'requestFullscreen',
  'requestPointerLock',
  'setPointerCapture',
  'releasePointerCapture',
]);
defineInterface(Element);

module.exports = { Element };
