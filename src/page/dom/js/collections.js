'use strict';

// NodeList and HTMLCollection, and the indexing that all live lists share.

const { childAt, childCount, getAttribute } = require('native:dom');
const { INTERNAL, defineInterface, requireInternal } = require('../../../web/js/webidl.js');
const { changes } = require('./mutation.js');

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
 * Calls `compute` again only when `version` has changed.
 * @type {<T>(compute: () => T, version: () => unknown) => () => T}
 */
function cached(compute, version) {
  /** @type {ReturnType<typeof compute> | undefined} */
  let value;
  /** @type {unknown} */
  let seen;
  return () => {
    const now = version();
    if (value === undefined || now !== seen) [value, seen] = [compute(), now];
    return value;
  };
}

/** @type {(current: () => any[]) => Items} */
const arrayItems = (current) => ({ size: () => current().length, at: (index) => current()[index] });

/** @type {(compute: () => any[], version: () => unknown) => Items} */
const cachedItems = (compute, version) => arrayItems(cached(compute, version));

/** @type {(parent: Node, elementsOnly: boolean) => Items} */
function childItems(parent, elementsOnly) {
  return { size: () => childCount(parent, elementsOnly), at: (index) => childAt(parent, index, elementsOnly) };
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

/**
 * The elements that have each id or name.
 * @param {Items} items
 */
function groupByName(items) {
  /** @type {Map<string, Node[]>} */
  const groups = new Map();
  for (let index = 0, size = items.size(); index < size; index++) {
    const element = items.at(index);
    for (const name of new Set([getAttribute(element, 'id'), getAttribute(element, 'name')])) {
      if (name && groups.get(name)?.push(element) === undefined) groups.set(name, [element]);
    }
  }
  return groups;
}

/** @type {(items: Items) => (name: string) => Node[]} */
function nameIndex(items) {
  const groups = cached(() => groupByName(items), anyChange);
  return (name) => groups().get(name) ?? [];
}

/** @type {(items: Items, type?: Function) => any} */
function elementCollection(items, type = HTMLCollection) {
  /** @type {((name: string) => Node[]) | undefined} */
  let withName;
  items.named ??= (name) => (withName ??= nameIndex(items))(name)[0];
  return liveList(type, items);
}

/** Changes whenever an element moves or an attribute changes. */
const anyChange = () => changes.elements + changes.attributes;

/** @param {Node[]} nodes */
const staticNodeList = (nodes) => new NodeList(INTERNAL, nodes);

module.exports = {
  HTMLCollection,
  ITEMS,
  NodeList,
  anyChange,
  arrayItems,
  cached,
  cachedItems,
  childItems,
  defineList,
  elementCollection,
  itemsOf,
  liveList,
  nameIndex,
  staticNodeList,
  toIndex,
};
