// Turns a seed into a small program that may race: two to five everyday operations in one style.

import { generate } from '../generate.mjs';
import { Block, js } from '../program.mjs';
import { Random } from '../random.mjs';
import { browser } from './browser.mjs';
import { timer } from './common.mjs';
import { node, node10 } from './node.mjs';

/** @import { Host } from '../../runtimes/index.mjs' */
/** @import { Program } from '../program.mjs' */

/**
 * Writes code that does something, and ends with `then` of an expression for its result. It may `note()` more.
 * @typedef {(random: Random, then: (result: string) => string) => string} Operation
 */

/**
 * @typedef {object} Style
 * @property {Operation[]} plain Each has one result if nothing else is under way.
 * @property {Operation[]} racy Each has a race of its own.
 * @property {boolean} [independent] Whether the plain ones also keep their results beside each other.
 * @property {Record<string, string>} [files] What the operations may find beside the program.
 */

/**
 * @typedef {object} Dialect
 * @property {Record<string, Style>} styles
 * @property {string[]} notes Bodies for `note(text)`, which decides where a program leaves its results.
 * @property {(code: (end: string) => string) => string} track Lets the harness see when a sequence has ended.
 * @property {(style: string, note: string) => Omit<Program, 'body' | 'plainOpening'>} frame
 * @property {(random: Random, style: string, sequence: string) => string} [place] Puts a sequence into the frame.
 */

const DIALECTS = { browser, node, node10 };

/** The share of programs that come from the steady programs' grammar, less its spins. */
const GRAMMAR_CHANCE = 0.08;
const RACE_FREE_CHANCE = 0.36;

/**
 * The lengths of a program's sequences. Most are short, since the orders of what overlaps multiply.
 * @type {number[][]}
 */
const SHAPES = [...Array(9).fill([1, 1]), [2, 1], [2, 1], [1, 2], [1, 2], [1, 1, 1], [2, 2], [4, 1]];

/**
 * @param {Host} host
 * @param {number} seed
 * @returns {Program}
 */
export function generateRacy(host, seed) {
  const random = new Random(`racy/${host}/${seed}`);
  if (random.chance(GRAMMAR_CHANCE)) return { ...generate(host, seed, false), style: 'tasks' };

  const { styles, notes, track, frame, place = (_random, _style, sequence) => sequence } = DIALECTS[host];
  const [name, style] = random.pick(...Object.entries(styles));
  const raceFree = random.chance(RACE_FREE_CHANCE);
  const sequences = raceFree ? [withoutRaces(random, style)] : withRaces(random, style);

  let notesTaken = 0;
  /** @type {(operations: Operation[], end: string) => string} */
  const inTurn = ([first, ...rest], end) => {
    if (!first) return end;
    const label = String.fromCharCode(65 + notesTaken++);
    return first(random, (result) => `note('${label} ' + (${result})); ${inTurn(rest, end)}`);
  };
  const code = sequences.map((operations) => `{ ${track((end) => inTurn(operations, end))} }`);
  const body = new Block(code.map((sequence) => js`${place(random, name, sequence)}`));

  const outline = frame(name, `function note(text) { ${random.pick(...notes)} }`);
  const files = Object.entries(style.files ?? {}).filter(([file]) => String(body).includes(file));
  return { ...outline, plainOpening: outline.opening, body, files: Object.fromEntries(files), style: name, raceFree };
}

/**
 * One sequence, in which each operation waits for the last, or all are awaited together.
 * @param {Random} random
 * @param {Style} style
 */
function withoutRaces(random, { plain, independent }) {
  const together = independent && random.chance(0.4);
  const operations = Array.from({ length: together ? 2 : random.pick(2, 2, 3) }, () => random.pick(...plain));
  return together ? [all(operations)] : operations;
}

/**
 * Two or three sequences that run side by side.
 * @param {Random} random
 * @param {Style} style
 */
function withRaces(random, { plain, racy }) {
  const ofStyle = () => random.pick(...(random.chance(0.4) ? racy : plain));
  const lengths = random.pick(...SHAPES);
  const sequences = lengths.map((length, index) =>
    Array.from({ length }, () => (index > 0 && random.chance(0.4) ? timer : ofStyle())),
  );
  return random.chance(0.5) ? sequences : sequences.reverse();
}

/**
 * @param {Operation[]} operations
 * @returns {Operation}
 */
const all = (operations) => (random, then) => {
  const resolve = (/** @type {string} */ result) => `resolve(${result});`;
  const promises = operations.map((operation) => `new Promise((resolve) => { ${operation(random, resolve)} })`);
  return `Promise.all([${promises}]).then((results) => { ${then("results.join(' & ')")} });`;
};
