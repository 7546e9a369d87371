'use strict';

const { childVersion, childrenOf, documentOf, lastChildOf, parentOf, stateOf, tagOf } = require('native:dom');
const { arrayItems, cached, elementCollection } = require('./collections.js');
const { domError } = require('./errors.js');
const { changes, insert, remove } = require('./mutation.js');
const { matches, nearest } = require('./selectors.js');
const { createHtmlElement, isHtml } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/**
 * The children that match, listed again only when the children have changed.
 * @type {(parent: Node | null, names: string) => Node[]}
 */
function childrenNamed(parent, names) {
  if (parent === null) return [];
  const list = () => childrenOf(parent).filter((child) => matches(child, names));
  return (stateOf(parent)[`children ${names}`] ??= cached(list, () => childVersion(parent)))();
}

/**
 * The rows of a table or a section, header first and footer last.
 * @type {(parent: Node | null) => Node[]}
 */
function rowsOf(parent) {
  if (parent === null) return [];
  const parts = () => ['thead', 'tbody, tr', 'tfoot'].flatMap((names) => childrenNamed(parent, names));
  const list = () => parts().flatMap((part) => (tagOf(part).html === 'tr' ? [part] : childrenNamed(part, 'tr')));
  const version = () =>
    [parent, ...childrenNamed(parent, 'thead, tbody, tfoot')].map((part) => childVersion(part)).join();
  return (stateOf(parent).rowList ??= cached(
    list,
    cached(version, () => changes.elements),
  ))();
}

/** @type {WeakMap<Node[], Map<Node, number>>} */
const places = new WeakMap();

/** @type {(nodes: Node[], node: Node) => number} */
function placeIn(nodes, node) {
  if (!places.has(nodes)) places.set(nodes, new Map(nodes.map((each, place) => [each, place])));
  return places.get(nodes)?.get(node) ?? -1;
}

/** @type {(parent: Node, key: string, current: () => Node[]) => object} */
const collection = (parent, key, current) => (stateOf(parent)[key] ??= elementCollection(arrayItems(current)));

/**
 * Where a new last row goes, if that is plain without listing the rows.
 * @param {Node} parent
 */
function plainEnd(parent) {
  if (!isHtml(parent, 'table')) return parent;
  const body = lastChildOf(parent);
  return isHtml(body, 'tbody') && isHtml(lastChildOf(body), 'tr') && !childrenNamed(parent, 'tfoot')[0] ? body : null;
}

/** @type {(index: number, limit: number) => number} */
function checkIndex(index, limit) {
  if (index >= -1 && index <= limit) return index;
  throw domError('IndexSizeError', `The index provided (${index}) is outside the range [-1, ${limit}].`);
}

/** @type {(parent: Node, name: string, next?: Node | null) => Node} */
const add = (parent, name, next = null) => insert(parent, createHtmlElement(documentOf(parent), name), next);

/** @type {(items: Node[], index: number) => void} */
function removeAt(items, index) {
  const item = items.at(checkIndex(index | 0, items.length - 1));
  if (item) remove(item);
}

const Rows = {
  get rows() {
    return collection(this, 'rows', () => rowsOf(this));
  },

  insertRow(index = -1) {
    const end = index === -1 ? plainEnd(this) : null;
    if (end) return add(end, 'tr');
    const rows = rowsOf(this);
    const next = rows[checkIndex(index | 0, rows.length)];
    const neighbor = next ?? rows.at(-1);
    if (neighbor) return add(/** @type {Node} */ (parentOf(neighbor)), 'tr', next);
    return add(tagOf(this).html === 'table' ? (childrenNamed(this, 'tbody').at(-1) ?? add(this, 'tbody')) : this, 'tr');
  },

  /** @param {number} index */
  deleteRow(index) {
    removeAt(rowsOf(this), index);
  },
};

const Table = {
  get caption() {
    return childrenNamed(this, 'caption')[0] ?? null;
  },
  get tHead() {
    return childrenNamed(this, 'thead')[0] ?? null;
  },
  get tFoot() {
    return childrenNamed(this, 'tfoot')[0] ?? null;
  },
  get tBodies() {
    return collection(this, 'bodies', () => childrenNamed(this, 'tbody'));
  },
  createTHead() {
    return childrenNamed(this, 'thead')[0] ?? add(this, 'thead', childrenNamed(this, ':not(caption, colgroup)')[0]);
  },
  createTFoot() {
    return childrenNamed(this, 'tfoot')[0] ?? add(this, 'tfoot');
  },
  createTBody() {
    return add(this, 'tbody', childrenNamed(this, 'tfoot')[0]);
  },
};

const Row = {
  get cells() {
    return collection(this, 'cells', () => childrenNamed(this, 'td, th'));
  },
  get rowIndex() {
    return placeIn(rowsOf(nearest(this, 'table')), this);
  },
  get sectionRowIndex() {
    return placeIn(childrenNamed(parentOf(this), 'tr'), this);
  },

  insertCell(index = -1) {
    if (index === -1) return add(this, 'td');
    const cells = childrenNamed(this, 'td, th');
    return add(this, 'td', cells[checkIndex(index | 0, cells.length)]);
  },

  /** @param {number} index */
  deleteCell(index) {
    removeAt(childrenNamed(this, 'td, th'), index);
  },
};

const Cell = {
  get cellIndex() {
    return placeIn(childrenNamed(parentOf(this), 'td, th'), this);
  },
};

module.exports = { Cell, Row, Rows, Table };
