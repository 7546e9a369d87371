'use strict';

// Live indexes of the elements inside a node, by keys such as their names.

const { getAttribute, precedes, stateOf } = require('native:dom');
const { follow } = require('./journal.js');

/** @import { Node } from 'native:dom' */

/**
 * @typedef {object} Grouping
 * @property {string} selector
 * @property {string[]} attributes Those that the selector or `keysOf` reads. Beyond these, they may depend only on the
 *   element's name and ancestors.
 * @property {(element: Node, root: Node) => string[]} keysOf
 */

/**
 * Sorts in place. Most lists are in order already, which the engine's sort would not notice.
 * @type {(elements: Node[]) => Node[]}
 */
function inTreeOrder(elements) {
  const isSorted = elements.every((element, index) => index === 0 || precedes(elements[index - 1], element));
  return isSorted ? elements : elements.sort((a, b) => (precedes(a, b) ? -1 : 1));
}

/** @param {Node} element */
const namesOf = (element) => ['id', 'name'].flatMap((name) => getAttribute(element, name) || []);

/** @type {Grouping} */
const BY_NAME = { selector: '[id], [name]', attributes: ['id', 'name'], keysOf: namesOf };

class Groups {
  /** @type {Map<string, { members: Set<Node>, sorted?: Node[] }>} */
  #groups = new Map();
  /** @type {Map<Node, string[]>} */
  #keys = new Map();
  #catchUp;

  /**
   * @param {Node} root
   * @param {Grouping} grouping
   */
  constructor(root, { selector, attributes, keysOf }) {
    const addAll = (/** @type {Node[]} */ found) => found.forEach((each) => this.#add(each, keysOf(each, root)));
    this.#catchUp = follow(root, selector, attributes, {
      rebuild: (found) => {
        [this.#groups, this.#keys] = [new Map(), new Map()];
        addAll(found);
      },
      revise: (affected, found) => {
        affected.forEach((element) => this.#delete(element));
        addAll(found);
        return true;
      },
    });
  }

  /**
   * In no particular order.
   * @param {string} key
   * @returns {ReadonlySet<Node>}
   */
  members(key) {
    this.#catchUp();
    return this.#groups.get(key)?.members ?? new Set();
  }

  /**
   * In tree order. The array must not be changed.
   * @param {string} key
   */
  sorted(key) {
    this.#catchUp();
    const group = this.#groups.get(key);
    return group ? (group.sorted ??= inTreeOrder([...group.members])) : [];
  }

  /**
   * @param {Node} element
   * @param {string[]} keys
   */
  #add(element, keys) {
    this.#keys.set(element, keys);
    for (const key of keys)
      this.#groups.set(key, { members: (this.#groups.get(key)?.members ?? new Set()).add(element) });
  }

  /** @param {Node} element */
  #delete(element) {
    for (const key of this.#keys.get(element) ?? []) {
      const members = this.#groups.get(key)?.members;
      members?.delete(element);
      if (members?.size) this.#groups.set(key, { members });
      else this.#groups.delete(key);
    }
    this.#keys.delete(element);
  }
}

/** @type {(root: Node, grouping: Grouping) => Groups} */
function groupsIn(root, grouping) {
  /** @type {Map<Grouping, Groups>} */
  const known = (stateOf(root).groups ??= new Map());
  const groups = known.get(grouping) ?? new Groups(root, grouping);
  known.set(grouping, groups);
  return groups;
}

/**
 * The descendants that have this id or name.
 * @type {(root: Node, name: string) => Node[]}
 */
const namedIn = (root, name) => groupsIn(root, BY_NAME).sorted(name);

/** A list no longer than this is gone through, which spares an index of all that lies inside its root. */
const SHORT_LIST = 16;

/**
 * The first element with this id or name in a list of some of `root`'s descendants.
 * @type {(root: Node, name: string, list: { size(): number, at(index: number): any },
 *   isListed: (element: Node) => boolean) => Node | undefined}
 */
function firstNamed(root, name, list, isListed) {
  if (list.size() > SHORT_LIST) return namedIn(root, name).find(isListed);
  return Array.from({ length: list.size() }, (_, index) => list.at(index)).find((each) => namesOf(each).includes(name));
}

module.exports = { firstNamed, groupsIn, inTreeOrder, namedIn, namesOf };
