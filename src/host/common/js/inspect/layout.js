'use strict';
// Where inspect breaks its lines. Every number here is one that Node's output shows.

const { widthOf, withoutTerminalCodes } = require('./text.js');

/** @typedef {InstanceType<typeof import('./printer.js').Printer>} Printer */

/**
 * @typedef {object} Block
 * @property {string} label what stands before the opening bracket, such as `[Function: f]`
 * @property {string} open
 * @property {string} close
 * @property {string[]} entries
 * @property {ArrayLike<unknown>} [elements] the array that the entries show, if they may be set in columns
 * @property {number} height how many levels of objects lie below the last entry that has any
 */

const GAP = ', '.length;
const MOST_ENTRIES_WITHOUT_COLUMNS = 6;
const MOST_COLUMNS = 15;
/** A character cell is about this many times as tall as it is wide; a grid should look square. */
const CELL_ASPECT = 2.5;

/** @type {(printer: Printer, entries: string[], used: number) => boolean} */
function fitsOnOneLine({ options }, entries, used) {
  let length = used + entries.length;
  for (const entry of entries) length += (options.colors ? withoutTerminalCodes(entry) : entry).length;
  return length <= options.breakLength;
}

/**
 * How many columns suit cells of these widths; 1 if a grid would not help.
 * @type {(printer: Printer, widths: number[], entryCount: number) => number}
 */
function columnCount({ options, indent }, widths, entryCount) {
  const total = widths.reduce((sum, width) => sum + width + GAP, 0);
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  const cell = widest + GAP;
  const isEvenEnough = total / cell > 5 || widest <= 6;
  if (cell * 3 + indent >= options.breakLength || !isEvenEnough) return 1;
  const typicalCell = Math.max(cell - 3 - Math.sqrt(cell - total / entryCount), 1);
  return Math.min(
    Math.round(Math.sqrt(CELL_ASPECT * typicalCell * widths.length) / typicalCell),
    Math.floor((options.breakLength - indent) / cell),
    options.compact * 4,
    MOST_COLUMNS,
  );
}

/**
 * Sets an array's entries in rows of aligned columns: numbers to the right, all else to the left.
 * @type {(printer: Printer, entries: string[], elements: ArrayLike<unknown>) => string[]}
 */
function inColumns(printer, entries, elements) {
  const cells = entries.length > (printer.options.maxArrayLength ?? Infinity) ? entries.slice(0, -1) : entries;
  const widths = cells.map(widthOf);
  const count = columnCount(printer, widths, entries.length);
  if (count <= 1) return entries;

  const columnWidths = new Array(count).fill(0);
  widths.forEach((width, i) => (columnWidths[i % count] = Math.max(columnWidths[i % count], width)));
  const isNumeric = entries.every((_, i) => typeof elements[i] === 'number' || typeof elements[i] === 'bigint');
  const rows = [];
  let row = '';
  for (let i = 0; i < cells.length; i++) {
    const padding = ' '.repeat(columnWidths[i % count] - widths[i]);
    row += isNumeric ? padding + cells[i] : cells[i];
    if ((i + 1) % count === 0 || i + 1 === cells.length) {
      rows.push(row);
      row = '';
    } else {
      row += isNumeric ? ', ' : `, ${padding}`;
    }
  }
  return rows.concat(entries.slice(cells.length));
}

/**
 * The layout of `compact: true`, where the brackets share their lines with entries.
 * @type {(printer: Printer, block: Block) => string}
 */
function layOutTightly(printer, { label, open, close, entries }) {
  const head = label ? `${open} ${label}` : open;
  if (!label.includes('\n') && fitsOnOneLine(printer, entries, 0)) return `${head} ${entries.join(', ')} ${close}`;
  const newline = `\n${' '.repeat(printer.indent + 2)}`;
  return `${head}${head.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/** @type {(printer: Printer, block: Block) => string} */
function layOut(printer, block) {
  const { compact } = printer.options;
  if (compact === true) return layOutTightly(printer, block);
  const { label, open, close, entries, elements, height } = block;
  const head = label ? `${label} ${open}` : open;
  let lines = entries;
  if (compact >= 1) {
    if (elements && entries.length > MOST_ENTRIES_WITHOUT_COLUMNS) lines = inColumns(printer, entries, elements);
    const used = entries.length + printer.indent + open.length + label.length + 10;
    if (height < compact && lines.length === entries.length && fitsOnOneLine(printer, lines, used)) {
      const line = `${head} ${lines.join(', ')} ${close}`;
      if (!line.includes('\n')) return line;
    }
  }
  const newline = `\n${' '.repeat(printer.indent)}`;
  return `${head}${newline}  ${lines.join(`,${newline}  `)}${newline}${close}`;
}

module.exports = { layOut };
