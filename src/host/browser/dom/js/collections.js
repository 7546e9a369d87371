'use strict';

// NodeList and HTMLCollection, and the indexing that all live lists share.

const { childCount, childVersion, firstChildOf, getAttribute, lastChildOf, siblingAt, tagOf } = require('native:dom');
const { INTERNAL, defineInterface, requireInternal } = require('../../../common/js/webidl.js');
const { changes } = require('./mutation.js');
const { ELEMENT } = require('./tags.js');

/** @import { Node } from 'native:dom' */
/** @typedef {{ size(): number, at(index: number): any, named?(name: string): any }} Items */

/** Gives a list's items. A symbol, because a private field cannot be read through a proxy. */
const ITEMS = Symbol('items');

/**
 * The array index that a property key spells, or -1.
 * @param {string | symbol} key
 */
function toIndex(key) {
  if (typeof key !== 'string') return -1;
  const index = +key >>> 0;
  return `${index}` === key ? index : -1;
}

/** @type {(list: any, key: string | symbol) => any} */
function lookUp(list, key) {
  const index = toIndex(key);
  if (index >= 0) return list[ITEMS].at(index) ?? undefined;
  return typeof key === 'string' && !(key in list) ? (list[ITEMS].named?.(key) ?? undefined) : undefined;
}

/** @type {ProxyHandler<any>} */
const INDEXING = {
  get: (list, key, receiver) => (key in list ? Reflect.get(list, key, receiver) : lookUp(list, key)),
  has: (list, key) => key in list || lookUp(list, key) !== undefined,
  ownKeys: (list) => [
    ...Array.from({ length: list[ITEMS].size() }, (_, index) => `${index}`),
    ...Reflect.ownKeys(list),
  ],
  defineProperty: (list, key, descriptor) => toIndex(key) < 0 && Reflect.defineProperty(list, key, descriptor),
  getOwnPropertyDescriptor(list, key) {
    const value = lookUp(list, key);
    if (value === undefined) return Reflect.getOwnPropertyDescriptor(list, key);
    return { value, enumerable: toIndex(key) >= 0, configurable: true };
  },
};

/**
 * Makes an instance of a list interface whose indices and names are looked up at each use.
 * @type {(type: Function, items: Items) => any}
 */
function liveList({ prototype }, items) {
  return new Proxy(Object.create(prototype, { [ITEMS]: { value: items, configurable: true } }), INDEXING);
}

/** @type {(list: any) => Items} */
const itemsOf = (list) => list[ITEMS];

/**
 * Gives an interface `length`, `item` and iteration.
 * @type {(type: Function, iterable?: boolean) => void}
 */
function defineList(type, iterable = false) {
  const members = {
    get length() {
      return fixedLength(this) ?? itemsOf(this).size();
    },
    item(/** @type {number} */ index) {
      return /** @type {any} */ (this)[index >>> 0] ?? null;
    },
  };
  const { prototype } = type;
  const { entries, forEach, keys, values } = Array.prototype;
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
  Object.defineProperty(prototype, Symbol.iterator, { value: values, writable: true, configurable: true });
  if (iterable) Object.assign(prototype, { entries, forEach, keys, values });
  defineInterface(type);
}

/**
 * Items that `compute` lists afresh whenever `version` has changed.
 * @type {(compute: () => any[], version: () => unknown) => Items}
 */
function cachedItems(compute, version) {
  /** @type {any[] | undefined} */
  let items;
  /** @type {unknown} */
  let seen;
  function current() {
    const now = version();
    if (items === undefined || now !== seen) [items, seen] = [compute(), now];
    return items;
  }
  return { size: () => current().length, at: (index) => current()[index] };
}

/** A node's children. A look-up walks from the nearest of the two ends and the last look-up, so loops are linear. */
class Children {
  /** @type {Node | null} */
  node = null;
  index = 0;
  version = -1;

  /**
   * @param {Node} parent
   * @param {boolean} elementsOnly
   */
  constructor(parent, elementsOnly) {
    this.parent = parent;
    this.elementsOnly = elementsOnly;
  }

  size() {
    return childCount(this.parent, this.elementsOnly);
  }

  /** @param {number} index */
  at(index) {
    const fromEnd = this.size() - 1 - index;
    if (fromEnd < 0) return null;
    const version = childVersion(this.parent);
    if (version !== this.version || Math.abs(index - this.index) > Math.min(index, fromEnd)) {
      this.node = edgeChild(this.parent, index <= fromEnd ? 1 : -1, this.elementsOnly);
      this.index = index <= fromEnd ? 0 : index + fromEnd;
      this.version = version;
    }
    this.node = siblingAt(/** @type {Node} */ (this.node), index - this.index, this.elementsOnly);
    this.index = index;
    return this.node;
  }
}

/**
 * The first child, or with `inward` -1 the last.
 * @type {(parent: Node, inward: 1 | -1, elementsOnly: boolean) => Node | null}
 */
function edgeChild(parent, inward, elementsOnly) {
  const edge = inward === 1 ? firstChildOf(parent) : lastChildOf(parent);
  return edge === null || !elementsOnly || tagOf(edge).nodeType === ELEMENT ? edge : siblingAt(edge, inward, true);
}

/** @type {(list: object) => number | undefined} */
let fixedLength;

/** A static list is an ordinary object, which is far quicker to make and to index than a proxy. */
class NodeList {
  #length;

  static {
    fixedLength = (list) => (#length in list ? /** @type {NodeList} */ (list).#length : undefined);
  }

  /**
   * @param {unknown} key
   * @param {Node[]} nodes
   */
  constructor(key, nodes) {
    if (key !== INTERNAL) requireInternal(key);
    this.#length = nodes.length;
    for (let index = 0; index < nodes.length; index++) /** @type {any} */ (this)[index] = nodes[index];
  }
}
defineList(NodeList, true);

class HTMLCollection {
  constructor() {
    requireInternal(undefined);
  }

  /** @param {string} name */
  namedItem(name) {
    return itemsOf(this).named?.(`${name}`) ?? null;
  }
}
defineList(HTMLCollection);

/** @type {(element: Node, name: string) => boolean} */
const isNamed = (element, name) =>
  name !== '' && (getAttribute(element, 'id') === name || getAttribute(element, 'name') === name);

/** @type {(items: Items, type?: Function) => any} */
function elementCollection(items, type = HTMLCollection) {
  items.named ??= (name) => {
    for (let index = 0; index < items.size(); index++) {
      if (isNamed(items.at(index), name)) return items.at(index);
    }
  };
  return liveList(type, items);
}

/** Changes whenever an element moves or an attribute changes. */
const anyChange = () => changes.elements + changes.attributes;

/** @param {Node[]} nodes */
const staticNodeList = (nodes) => new NodeList(INTERNAL, nodes);

module.exports = {
  Children,
  HTMLCollection,
  ITEMS,
  NodeList,
  anyChange,
  cachedItems,
  defineList,
  edgeChild,
  elementCollection,
  isNamed,
  itemsOf,
  liveList,
  staticNodeList,
  toIndex,
};
