'use strict';

// Attributes as nodes. An element keeps plain names and values, and gets an `Attr` only for one that a script asks for.

const dom = require('native:dom');
const { defineInterface, domError, requireInternal } = require('../../../web/js/webidl.js');
const { defineList, itemsOf, liveList } = require('./collections.js');
const { changeAttribute } = require('./mutation.js');
const { Node } = require('./node.js');
const { ATTRIBUTE, plainTag, toNamespace } = require('./tags.js');

/** @typedef {import('native:dom').Node} AnyNode */
/** @import { AttributeName } from 'native:dom' */

const { attributeNames, createNode, documentOf, findAttribute, getAttributeNS, stateOf, tagOf } = dom;

/**
 * The value is the owner's while there is one.
 * @type {(attr: AnyNode) => { name: AttributeName, owner: AnyNode | null, text: string }}
 */
const partsOf = /** @type {any} */ (stateOf);

/** @type {(element: AnyNode) => Map<string, AnyNode>} */
const attrsOf = (element) => (stateOf(element).attrs ??= new Map());

/** @type {(name: string, namespace: string | null) => string} */
const keyOf = (name, namespace) => `${name} ${namespace ?? ''}`;

/** @param {AttributeName} parts */
const qualifiedName = ([name, , prefix]) => (prefix === null ? name : `${prefix}:${name}`);

/** @param {AnyNode} attr */
const nameOf = (attr) => qualifiedName(partsOf(attr).name);

/** @param {AnyNode} attr */
function valueOf(attr) {
  const { name, owner, text } = partsOf(attr);
  return (owner && getAttributeNS(owner, name[0], name[1])) ?? text;
}

/** @type {(attr: AnyNode, value: string) => void} */
function setValue(attr, value) {
  const parts = partsOf(attr);
  if (parts.owner) changeAttribute(parts.owner, parts.name[0], value, parts.name[1]);
  else parts.text = value;
}

class Attr extends Node {
  get localName() {
    return partsOf(this).name[0];
  }

  get namespaceURI() {
    return partsOf(this).name[1];
  }

  get prefix() {
    return partsOf(this).name[2];
  }

  get name() {
    return nameOf(this);
  }

  get value() {
    return valueOf(this);
  }

  set value(value) {
    setValue(this, `${value}`);
  }

  get ownerElement() {
    return partsOf(this).owner;
  }

  get specified() {
    return true;
  }
}
defineInterface(Attr);

const attrTag = plainTag(ATTRIBUTE, '#attribute', Attr);

/** @type {(document: AnyNode, name: AttributeName, text?: string, owner?: AnyNode | null) => AnyNode} */
function createAttr(document, name, text = '', owner = null) {
  const attr = createNode(attrTag, document);
  Object.assign(stateOf(attr), { name, owner, text });
  return attr;
}

/** @type {(attr: AnyNode, document: AnyNode) => AnyNode} */
const copyAttr = (attr, document) => createAttr(document, partsOf(attr).name, valueOf(attr));

/** @type {(element: AnyNode, name: AttributeName | undefined) => AnyNode | null} */
function attrFor(element, name) {
  if (name === undefined) return null;
  const [attrs, key] = [attrsOf(element), keyOf(name[0], name[1])];
  if (!attrs.has(key)) attrs.set(key, createAttr(documentOf(element), name, '', element));
  return attrs.get(key) ?? null;
}

/** @type {(element: AnyNode, name: string) => AnyNode | null} */
const attrNamed = (element, name) => attrFor(element, findAttribute(element, name));

/** @type {(element: AnyNode, namespace: string | null, name: string) => AnyNode | null} */
function attrIn(element, namespace, name) {
  if (getAttributeNS(element, name, namespace) === null) return null;
  const isWanted = (/** @type {AttributeName | undefined} */ own) => own?.[0] === name && own[1] === namespace;
  const likely = findAttribute(element, name);
  return attrFor(element, isWanted(likely) ? likely : attributeNames(element).find(isWanted));
}

/**
 * Leaves the `Attr` of a removed attribute with its last value.
 * @type {(element: AnyNode, name: string, namespace: string | null, text: string) => void}
 */
function release(element, name, namespace, text) {
  const attr = attrsOf(element).get(keyOf(name, namespace));
  if (attr) Object.assign(stateOf(attr), { owner: null, text });
  attrsOf(element).delete(keyOf(name, namespace));
}

/**
 * Returns the `Attr` that it replaces.
 * @type {(element: AnyNode, attr: AnyNode) => AnyNode | null}
 */
function attach(element, attr) {
  if (tagOf(attr).nodeType !== ATTRIBUTE) throw new TypeError("The value is not of type 'Attr'.");
  const parts = partsOf(attr);
  if (parts.owner === element) return attr;
  if (parts.owner) throw domError('InUseAttributeError', 'The attribute belongs to another element.');
  const [name, namespace, prefix] = parts.name;
  const old = attrIn(element, namespace, name);
  if (old) release(element, name, namespace, valueOf(old));
  parts.owner = element;
  attrsOf(element).set(keyOf(name, namespace), attr);
  changeAttribute(element, name, parts.text, namespace, prefix);
  return old;
}

/** @type {(element: AnyNode, attr: AnyNode | null) => AnyNode} */
function detach(element, attr) {
  if (attr === null || partsOf(attr).owner !== element)
    throw domError('NotFoundError', 'The element has no such attribute.');
  const [name, namespace] = partsOf(attr).name;
  changeAttribute(element, name, null, namespace);
  return attr;
}

/** @type {(map: object) => AnyNode} */
const ownerOf = (map) => /** @type {any} */ (itemsOf(map)).element;

class NamedNodeMap {
  constructor() {
    requireInternal(undefined);
  }

  /** @param {string} name */
  getNamedItem(name) {
    return attrNamed(ownerOf(this), `${name}`);
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  getNamedItemNS(namespace, name) {
    return attrIn(ownerOf(this), toNamespace(namespace), `${name}`);
  }

  /** @param {AnyNode} attr */
  setNamedItem(attr) {
    return attach(ownerOf(this), attr);
  }

  /** @param {AnyNode} attr */
  setNamedItemNS(attr) {
    return attach(ownerOf(this), attr);
  }

  /** @param {string} name */
  removeNamedItem(name) {
    return detach(ownerOf(this), attrNamed(ownerOf(this), `${name}`));
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  removeNamedItemNS(namespace, name) {
    return detach(ownerOf(this), attrIn(ownerOf(this), toNamespace(namespace), `${name}`));
  }
}
defineList(NamedNodeMap);

/** @param {AnyNode} element */
function attributeMap(element) {
  const items = {
    element,
    size: () => dom.attributeCount(element),
    at: (/** @type {number} */ index) => attrFor(element, dom.attributeAt(element, index)),
    named: (/** @type {string} */ name) => attrNamed(element, name),
  };
  return liveList(NamedNodeMap, items);
}

module.exports = {
  Attr,
  NamedNodeMap,
  attach,
  attrIn,
  attrNamed,
  attributeMap,
  copyAttr,
  createAttr,
  detach,
  nameOf,
  qualifiedName,
  release,
  setValue,
  valueOf,
};
