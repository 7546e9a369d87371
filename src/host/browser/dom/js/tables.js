'use strict';

const { documentOf, parentOf, tagOf } = require('native:dom');
const { domError } = require('./errors.js');
const { liveSearch } = require('./mixins.js');
const { insert, remove } = require('./mutation.js');
const { nearest, select } = require('./selectors.js');
const { createHtmlElement } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/** @type {(parent: Node | null, names: string) => Node[]} */
const childrenNamed = (parent, names) => (parent ? select(parent, `:scope > :is(${names})`) : []);

/**
 * The rows of a table or a section, header first and footer last.
 * @type {(parent: Node | null) => Node[]}
 */
function rowsOf(parent) {
  const parts = ['thead', 'tbody, tr', 'tfoot'].flatMap((names) => childrenNamed(parent, names));
  return parts.flatMap((part) => (tagOf(part).html === 'tr' ? [part] : childrenNamed(part, 'tr')));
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
    return liveSearch(this, 'rows', () => rowsOf(this));
  },

  insertRow(index = -1) {
    const rows = rowsOf(this);
    const next = rows[checkIndex(index | 0, rows.length)];
    const neighbor = next ?? rows.at(-1);
    if (neighbor) return add(/** @type {Node} */ (parentOf(neighbor)), 'tr', next);
    return add(tagOf(this).html === 'table' ? (childrenNamed(this, 'tbody').pop() ?? add(this, 'tbody')) : this, 'tr');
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
    return liveSearch(this, 'bodies', () => childrenNamed(this, 'tbody'));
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
    return liveSearch(this, 'cells', () => childrenNamed(this, 'td, th'));
  },
  get rowIndex() {
    return rowsOf(nearest(this, 'table')).indexOf(this);
  },
  get sectionRowIndex() {
    return childrenNamed(parentOf(this), 'tr').indexOf(this);
  },

  insertCell(index = -1) {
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
    return childrenNamed(parentOf(this), 'td, th').indexOf(this);
  },
};

module.exports = { Cell, Row, Rows, Table };
