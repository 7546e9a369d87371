// The delays that a real run is put under.

import { Random } from './random.mjs';

/** The longest delay of each run in turn. They are far apart, so that few runs meet races of every width. */
const LONGEST_MS = [0, 30, 3, 100, 10, 50];

/**
 * @param {string} program Names the program, so that each has delays of its own.
 * @param {number} run
 * @returns {import('../runtimes/index.mjs').Delays}
 */
export function delaysFor(program, run) {
  const random = new Random(`${program}/${run}`);
  const longestMs = LONGEST_MS[run % LONGEST_MS.length];
  return {
    seed: random.between(0, 2 ** 30),
    longestMs,
    next: (limitMs = Infinity) => (random.chance(0.5) ? random.fraction() * Math.min(longestMs, limitMs) : 0),
  };
}
