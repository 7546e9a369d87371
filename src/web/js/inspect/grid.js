'use strict';
// Short array entries, set in aligned columns. Every number here is one that Node's output shows.

const { widthOf } = require('./text.js');

const SEPARATOR = ', ';
const CELLS_THAT_MUST_FIT = 3;
const MOST_COLUMNS = 15;
const COLUMNS_FOR_EACH_COMPACT_LEVEL = 4;
/** A character is about this many times as tall as it is wide. */
const CHARACTER_ASPECT = 2.5;

class Grid {
  /** @type {{ text: string, width: number }[]} */
  #cells;
  /** What follows the cells on a line of its own: `... 5 more items`. */
  #footer;
  /** How far apart columns would be if each made room for the widest cell. */
  #pitch = 0;
  /** The cells' length, end to end. */
  #length = 0;

  /**
   * @param {string[]} entries
   * @param {boolean} hasFooter
   */
  constructor(entries, hasFooter) {
    this.#footer = hasFooter ? entries.slice(-1) : [];
    this.#cells = entries
      .slice(0, entries.length - this.#footer.length)
      .map((text) => ({ text, width: widthOf(text) }));
    for (const { width } of this.#cells) {
      this.#pitch = Math.max(this.#pitch, width + SEPARATOR.length);
      this.#length += width + SEPARATOR.length;
    }
  }

  /** One long cell among a few short ones would leave a grid mostly blank. */
  get #isLopsided() {
    return this.#pitch > 8 && this.#length <= 5 * this.#pitch;
  }

  /** The columns that make the grid look square. Cells count as narrower than the pitch, the more so the more they vary. */
  get #columnsOfSquare() {
    const meanPadding = this.#pitch - this.#length / (this.#cells.length + this.#footer.length);
    const cellWidth = Math.max(this.#pitch - 3 - Math.sqrt(meanPadding), 1);
    const area = CHARACTER_ASPECT * cellWidth * this.#cells.length;
    return Math.round(Math.sqrt(area) / cellWidth);
  }

  /**
   * The lines, or undefined if columns would not help.
   * @param {number} room The width that is left of a line.
   * @param {number} compact
   * @param {() => boolean} alignsRight
   */
  lines(room, compact, alignsRight) {
    if (this.#isLopsided || room <= CELLS_THAT_MUST_FIT * this.#pitch) return undefined;
    const allowed = Math.min(Math.floor(room / this.#pitch), compact * COLUMNS_FOR_EACH_COMPACT_LEVEL, MOST_COLUMNS);
    const columns = Math.min(this.#columnsOfSquare, allowed);
    return columns > 1 ? [...this.#rows(columns, alignsRight()), ...this.#footer] : undefined;
  }

  /** @type {(columns: number, alignsRight: boolean) => string[]} */
  #rows(columns, alignsRight) {
    const rows = Array.from({ length: Math.ceil(this.#cells.length / columns) }, (_, row) =>
      this.#cells.slice(row * columns, (row + 1) * columns),
    );
    const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.width ?? 0), 0));
    return rows.map((row) => {
      /** @param {number} column */
      const slack = (column) => (column < 0 ? '' : ' '.repeat(widths[column] - row[column].width));
      // On the left, a cell's padding comes after its comma, and so before the next cell.
      return row.map(({ text }, column) => slack(alignsRight ? column : column - 1) + text).join(SEPARATOR);
    });
  }
}

module.exports = { Grid };
