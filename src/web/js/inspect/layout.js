'use strict';
// Where inspect breaks its lines: a block takes the first of its style's arrangements that suits it.
// Every number here is one that Node's output shows.

const { withoutTerminalCodes } = require('./text.js');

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

/**
 * Gives undefined for a block that it does not suit.
 * @typedef {(block: Block, printer: Printer) => string | undefined} Arrangement
 */

const FEWEST_ENTRIES_OF_GRID = 7;
/** What a block on one line leaves free, for the key that may stand before it. */
const MARGIN = 10;
const STEP = '  ';

/** @type {(first: string, second: string) => string} */
const spaced = (first, second) => (first && second ? `${first} ${second}` : first + second);

/** @type {(head: string, block: Block) => string} */
const inOneLine = (head, { entries, close }) => `${head} ${entries.join(', ')} ${close}`;

/** @type {(lines: string[], block: Block, printer: Printer) => string} */
function betweenBracketLines(lines, { label, open, close }, { indent }) {
  const newline = `\n${' '.repeat(indent)}`;
  return spaced(label, open) + newline + STEP + lines.join(`,${newline}${STEP}`) + newline + close;
}

/**
 * What is left of a line after the entries, each with a separator of this length.
 * @type {(block: Block, printer: Printer, separator: number) => number}
 */
function roomAfter({ entries }, { options }, separator) {
  const visible = options.colors ? entries.map(withoutTerminalCodes) : entries;
  return visible.reduce((room, entry) => room - entry.length - separator, options.breakLength);
}

/** @type {Arrangement} */
function grid(block, printer) {
  const { entries, elements } = block;
  if (!elements || entries.length < FEWEST_ENTRIES_OF_GRID) return undefined;
  const { breakLength, compact, maxArrayLength } = printer.options;
  const areNumbers = () => entries.every((_, i) => typeof elements[i] === 'number' || typeof elements[i] === 'bigint');
  const cells = new (require('./grid.js').Grid)(entries, entries.length > (maxArrayLength ?? Infinity));
  const lines = cells.lines(breakLength - printer.indent, compact, areNumbers);
  return lines && betweenBracketLines(lines, block, printer);
}

/**
 * Only for the innermost levels, as many as `compact` says.
 * @type {Arrangement}
 */
function singleLine(block, printer) {
  const { label, open, height } = block;
  const needed = printer.indent + label.length + open.length + MARGIN;
  const line =
    height < printer.options.compact &&
    roomAfter(block, printer, ', '.length) >= needed &&
    inOneLine(spaced(label, open), block);
  return line && !line.includes('\n') ? line : undefined;
}

/** @type {(block: Block, printer: Printer) => string} */
const list = (block, printer) => betweenBracketLines(block.entries, block, printer);

/** @type {Arrangement} */
function tightLine(block, printer) {
  const suits = roomAfter(block, printer, ','.length) >= 0 && !block.label.includes('\n');
  return suits ? inOneLine(spaced(block.open, block.label), block) : undefined;
}

/**
 * The brackets share their lines with entries, where that keeps the entries aligned.
 * @type {(block: Block, printer: Printer) => string}
 */
function tightList({ label, open, close, entries }, { indent }) {
  const [head, newline] = [spaced(open, label), `\n${' '.repeat(indent)}${STEP}`];
  return `${head}${head.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/** @type {(printer: Printer, block: Block) => string} */
function layOut(printer, block) {
  const { compact } = printer.options;
  if (compact === true) return tightLine(block, printer) ?? tightList(block, printer);
  return (compact >= 1 ? (grid(block, printer) ?? singleLine(block, printer)) : undefined) ?? list(block, printer);
}

module.exports = { layOut };
