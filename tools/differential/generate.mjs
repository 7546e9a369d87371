// Turns a seed into a program.

import { browser } from './grammar/browser.mjs';
import { node, node10 } from './grammar/node.mjs';
import { Block, openAtOnce } from './program.mjs';
import { Random } from './random.mjs';
import { Writer } from './writer.mjs';

/** @import { Host } from '../runtimes/index.mjs' */
/** @import { Opening, Program } from './program.mjs' */
/** @import { Family } from './writer.mjs' */

/**
 * @typedef {object} Grammar
 * @property {(w: Writer, extension: Program['extension']) => Program['prelude']} prelude
 * @property {Family[]} basics In every program.
 * @property {Family[]} extras A program has only some of these, so that they meet each other often.
 * @property {Family[]} wide More extras, which steady programs have. They would only dilute the races of a small one.
 * @property {Family[]} racy Added to racy programs.
 * @property {number} moduleChance
 * @property {(w: Writer) => { opening: Opening, nesting: number }} open Chooses how a steady program starts.
 * @property {Opening} plainOpening
 */

const GRAMMARS = { browser, node, node10 };

/**
 * @param {Host} host
 * @param {number} seed
 * @param {boolean} steady Whether the program has one order. If not, it is small, and has races on purpose.
 * @returns {Program}
 */
export function generate(host, seed, steady) {
  const grammar = GRAMMARS[host];
  const random = new Random(`${host}/${seed}`);
  const variety = steady ? random.pick(0.2, 0.4, 0.7) : 0.1;
  const extras = [...grammar.extras, ...(steady ? grammar.wide : [])].filter(() => random.chance(variety));
  const w = new Writer(random, [...grammar.basics, ...extras, ...(steady ? [] : grammar.racy)], steady);

  const plainOpening = steady ? grammar.plainOpening : openAtOnce;
  const { opening, nesting } = steady ? grammar.open(w) : { opening: plainOpening, nesting: 0 };
  const setup = extras
    .flatMap((family) => family.setup ?? [])
    .filter(() => random.chance(0.85))
    .map((rule) => rule(w, { size: steady ? random.between(0, 3) : 0, nesting }));
  const { statements } = w.block({ size: steady ? random.between(10, 45) : random.between(4, 9), nesting });

  const extension = random.chance(grammar.moduleChance) ? 'mjs' : 'js';
  const body = new Block([...setup, ...statements]);
  return { prelude: grammar.prelude(w, extension), opening, plainOpening, body, extension };
}
