// What the hosts' timer rules share.

import { js } from '../program.mjs';
import { declareShared, share } from '../writer.mjs';

/** @import { Code } from '../program.mjs' */
/** @import { Scope, Writer } from '../writer.mjs' */
/** @typedef {(w: Writer, scope: Scope, delay: number) => Code} DelayedRule */

export const PRELUDE = declareShared('timer');

/** A longer timer may be set just before a shorter one only if they differ by this much. */
const SAFE_GAP_MS = 15;

/** No timer that starts from a delay of 1 ms is longer. */
export const LONGEST_MS = 3 + SAFE_GAP_MS;

/**
 * Sometimes keeps a timer where other code can reach it.
 * @param {Writer} w
 */
export const keep = (w) => (w.random.chance(0.4) ? `${w.shared('timer')} = ` : '');

/** @param {Scope} scope */
export const nested = (scope, timers = 1) => ({ ...scope, nesting: scope.nesting + timers });

/** @type {DelayedRule} */
export const timeout = (w, scope, delay) =>
  js`${keep(w)}setTimeout(() => {\n${w.body('timeout', nested(scope))}}, ${delay});\n`;

/**
 * Sets a few timers whose deadlines are in a certain order, and waits until all are overdue.
 * @param {Writer} w
 * @param {Scope} scope
 * @param {number} shortest The least delay that is not rounded up here.
 * @param {...DelayedRule} rules
 */
export function overdue(w, scope, shortest, ...rules) {
  const { random } = w;
  const delays = Array.from({ length: random.pick(1, 1, 2, 2, 3) }, () => shortest + random.pick(0, 0, 1, 2));
  if (w.steady) delays.sort((a, b) => a - b);
  if (w.steady && random.chance(0.05)) delays.unshift(Math.max(...delays) + SAFE_GAP_MS);
  const timers = delays.map((delay) => random.pick(...rules)(w, share(scope, delays.length), delay));
  return js`${timers}${w.spin(Math.max(...delays))}`;
}

/**
 * An interval that clears itself.
 * @param {Writer} w
 * @param {Scope} scope
 * @param {number} delay
 * @param {(nesting: number) => number} wait How long a tick may take to fall due, when set at this nesting.
 */
export function interval(w, scope, delay, wait) {
  const ticks = w.random.pick(2, 2, 3);
  const inner = nested(share(scope, 2), ticks);
  return js`{
    let ticks = 0;
    const id = ${keep(w)}setInterval(() => {
      if (++ticks >= ${ticks}) clearInterval(id);
      ${w.spin(wait(inner.nesting))}
      ${w.body('interval', inner, 'ticks')}}, ${delay});
    ${w.spin(wait(scope.nesting))}}`;
}

/** @param {Writer} w */
export const clear = (w) => js`${w.random.pick('clearTimeout', 'clearInterval')}(${w.shared('timer')});`;
