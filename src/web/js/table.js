'use strict';
// What `console.table` draws.

const { classOf, restOfIterator } = require('native:inspect');
const { inspect } = require('./inspect.js');
const { widthOf } = require('./inspect/text.js');

/** @typedef {[heading: string, cells: string[]]} Column */

/** @type {(value: unknown) => value is object} */
const isRecord = (value) => typeof value === 'object' && value !== null;

/** @param {unknown} value */
function cell(value) {
  const isLarge = isRecord(value) && !Array.isArray(value) && Object.keys(value).length > 2;
  return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity });
}

/**
 * For a `Map`, a `Set` or an iterator of one.
 * @type {(data: object) => Column[] | undefined}
 */
function collectionColumns(data) {
  const iterator = data instanceof Map ? data.entries() : data instanceof Set ? data.values() : data;
  const [gives, pairs] = restOfIterator(iterator) ?? [];
  if (!pairs) return undefined;
  const [keys, values] = [0, 1].map((index) => pairs.map((pair) => pair[index]));
  const hasKeys = gives === 'entries' && classOf(iterator) === 'Map Iterator';
  const rows = gives === 'keys' ? keys : gives === 'values' || hasKeys ? values : pairs.flat();
  /** @type {Column[]} */
  const columns = [['(iteration index)', rows.map((_, index) => String(index))]];
  if (hasKeys) columns.push(['Key', keys.map(cell)]);
  return [...columns, ['Values', rows.map(cell)]];
}

/** @type {(data: any, only?: string[]) => Column[]} */
function recordColumns(data, only) {
  const indices = Object.keys(data);
  /** @type {Record<string, string[]>} An object, so that numeric headings come first and in order. */
  const fields = Object.create(null);
  /** @type {string[]} */
  const primitives = [];
  indices.forEach((index, row) => {
    const item = data[index];
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && !only) primitives[row] = cell(item);
    for (const key of only ?? (isPrimitive ? [] : Object.keys(item))) {
      (fields[key] ??= [])[row] = !isPrimitive && Object.hasOwn(item, key) ? cell(item[key]) : '';
    }
  });
  /** @type {Column[]} */
  const columns = [['(index)', indices], ...Object.entries(fields)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

/** @type {(data: object, only?: string[]) => string} */
function table(data, only) {
  if (only !== undefined && !Array.isArray(only)) throw new TypeError('The columns of a table must be an array');
  const columns = collectionColumns(data) ?? recordColumns(data, only);
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((most, text) => Math.max(most, widthOf(text)), widthOf(heading)),
  );
  /** @type {(cells: string[]) => string} */
  const row = (cells) => `│ ${cells.map((text, i) => text + ' '.repeat(widths[i] - widthOf(text))).join(' │ ')} │`;
  /** @type {(corners: string) => string} */
  const rule = ([left, middle, right]) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const body = columns[0][1].map((_, index) => row(columns.map(([, cells]) => cells[index] ?? '')));
  return [rule('┌┬┐'), row(columns.map(([heading]) => heading)), rule('├┼┤'), ...body, rule('└┴┘')].join('\n');
}

module.exports = { table };
