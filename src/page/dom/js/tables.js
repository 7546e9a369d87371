'use strict';

const { documentOf, lastChildOf, parentOf, stateOf } = require('native:dom');
const { elementCollection } = require('./collections.js');
const { domError } = require('../../../web/js/webidl.js');
const { insert, remove } = require('./mutation.js');
const { search } = require('./search.js');
const { createHtmlElement, isHtml } = require('./tags.js');

/** @import { Node } from 'native:dom' */
/** @typedef {Pick<ReturnType<typeof search>, 'size' | 'at' | 'named' | 'indexOf'>} List */

/** @type {(parent: Node, names: string) => List} */
const childrenNamed = (parent, names) =>
  search(parent, names, { key: `/children ${names}`, test: (child) => parentOf(child) === parent });

/** @type {(child: Node, names: string) => number} */
function placeAmong(child, names) {
  const parent = parentOf(child);
  return parent === null ? -1 : childrenNamed(parent, names).indexOf(child);
}

/** @param {Node} row */
function tableOf(row) {
  const parent = parentOf(row);
  const table = ['thead', 'tbody', 'tfoot'].some((name) => isHtml(parent, name)) ? parent && parentOf(parent) : parent;
  return isHtml(table, 'table') ? table : null;
}

/**
 * Header first and footer last.
 * @type {(table: Node) => List}
 */
function rowsOfTable(table) {
  const test = (/** @type {Node} */ row) => tableOf(row) === table;
  const [head, body, foot] = ['thead > tr', ':is(table, tbody) > tr', 'tfoot > tr'].map((rows) =>
    search(table, rows, { test }),
  );
  return {
    size: () => head.size() + body.size() + foot.size(),
    at: (index) => head.at(index) ?? body.at(index - head.size()) ?? foot.at(index - head.size() - body.size()),
    named: (name) => head.named(name) ?? body.named(name) ?? foot.named(name),
    indexOf(row) {
      if (isHtml(parentOf(row), 'thead')) return head.indexOf(row);
      return head.size() + (isHtml(parentOf(row), 'tfoot') ? body.size() + foot.indexOf(row) : body.indexOf(row));
    },
  };
}

/** @type {(parent: Node) => List} */
const rowsOf = (parent) =>
  (stateOf(parent).rowList ??= isHtml(parent, 'table') ? rowsOfTable(parent) : childrenNamed(parent, 'tr'));

/** @param {List} list */
const lastOf = (list) => list.at(list.size() - 1);

/** @type {(parent: Node, key: string, list: (parent: Node) => List) => object} */
const collection = (parent, key, list) => (stateOf(parent)[key] ??= elementCollection(list(parent)));

/** @param {Node} row */
const cellsOf = (row) => childrenNamed(row, 'td, th');

/** @param {Node} table */
const bodiesOf = (table) => childrenNamed(table, 'tbody');

/**
 * Where a new last row goes, if that is plain without listing the rows.
 * @param {Node} parent
 */
function plainEnd(parent) {
  if (!isHtml(parent, 'table')) return parent;
  const body = lastChildOf(parent);
  return isHtml(body, 'tbody') && isHtml(lastChildOf(body), 'tr') && !childrenNamed(parent, 'tfoot').at(0)
    ? body
    : null;
}

/** @type {(index: number, limit: number) => number} */
function checkIndex(index, limit) {
  if (index >= -1 && index <= limit) return index;
  throw domError('IndexSizeError', `The index provided (${index}) is outside the range [-1, ${limit}].`);
}

/** @type {(parent: Node, name: string, next?: Node | null) => Node} */
const add = (parent, name, next = null) => insert(parent, createHtmlElement(documentOf(parent), name), next);

/** @type {(items: List, index: number) => void} */
function removeAt(items, index) {
  const item = checkIndex(index | 0, items.size() - 1) === -1 ? lastOf(items) : items.at(index | 0);
  if (item) remove(item);
}

const Rows = {
  get rows() {
    return collection(this, 'rows', rowsOf);
  },

  insertRow(index = -1) {
    const end = index === -1 ? plainEnd(this) : null;
    if (end) return add(end, 'tr');
    const rows = rowsOf(this);
    const next = rows.at(checkIndex(index | 0, rows.size()));
    const neighbor = next ?? lastOf(rows);
    if (neighbor) return add(/** @type {Node} */ (parentOf(neighbor)), 'tr', next);
    return add(isHtml(this, 'table') ? (lastOf(bodiesOf(this)) ?? add(this, 'tbody')) : this, 'tr');
  },

  /** @param {number} index */
  deleteRow(index) {
    removeAt(rowsOf(this), index);
  },
};

const Table = {
  get caption() {
    return childrenNamed(this, 'caption').at(0) ?? null;
  },
  get tHead() {
    return childrenNamed(this, 'thead').at(0) ?? null;
  },
  get tFoot() {
    return childrenNamed(this, 'tfoot').at(0) ?? null;
  },
  get tBodies() {
    return collection(this, 'bodies', bodiesOf);
  },
  createTHead() {
    return (
      childrenNamed(this, 'thead').at(0) ?? add(this, 'thead', childrenNamed(this, ':not(caption, colgroup)').at(0))
    );
  },
  createTFoot() {
    return childrenNamed(this, 'tfoot').at(0) ?? add(this, 'tfoot');
  },
  createTBody() {
    return add(this, 'tbody', childrenNamed(this, 'tfoot').at(0));
  },
};

const Row = {
  get cells() {
    return collection(this, 'cells', cellsOf);
  },
  get rowIndex() {
    const table = tableOf(this);
    return table === null ? -1 : rowsOf(table).indexOf(this);
  },
  get sectionRowIndex() {
    return placeAmong(this, 'tr');
  },

  insertCell(index = -1) {
    if (index === -1) return add(this, 'td');
    const cells = cellsOf(this);
    return add(this, 'td', cells.at(checkIndex(index | 0, cells.size())));
  },

  /** @param {number} index */
  deleteCell(index) {
    removeAt(cellsOf(this), index);
  },
};

const Cell = {
  get cellIndex() {
    return placeAmong(this, 'td, th');
  },
};

module.exports = { Cell, Row, Rows, Table };
