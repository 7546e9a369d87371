// Operations for every host: timers, heavy work and looks at the clock.

/** @import { Random } from '../random.mjs' */
/** @import { Operation, Style } from './generate.mjs' */

/** @param {Random} random */
export const someMs = (random) => random.pick(0, 0, 1, 2, 5, 10, 15, 25, 40, 60);

/** @type {Operation} */
export const timer = (random, then) => `setTimeout(() => { ${then("'timer'")} }, ${someMs(random)});`;

/**
 * Runs an operation, and tells whether it took longer than some threshold.
 * @param {Operation} operation
 * @returns {Operation}
 */
export const timed = (operation) => (random, then) => {
  const verdict = `Date.now() - start > ${random.pick(3, 8, 20, 50, 120)} ? 'slow' : 'quick'`;
  return `{ const start = Date.now(); ${operation(random, () => then(verdict))} }`;
};

/**
 * Expressions that compute for some milliseconds, given a size from 1 to 8.
 * @typedef {(size: number) => string} Work
 * @type {Work[]}
 */
const WORK = [
  (size) => `JSON.parse('[' + '{"id":1,"tags":["a"]},'.repeat(${size * 5000}) + '0]').length`,
  (size) => `JSON.stringify(new Array(${size * 5000}).fill({ id: 1, name: 'Ada' })).length`,
  (size) => `'lorem ipsum '.repeat(${size * 15_000}).split(' ').sort().length`,
  (size) => `'a-b '.repeat(${size * 20_000}).replace(/-/g, '+').length`,
  (size) => `encodeURIComponent('é '.repeat(${size * 50_000})).length`,
  (size) => `new Float64Array(${size * 300_000}).fill(1).reverse().indexOf(2)`,
  (size) => `(() => { let sum = 0; for (let i = 0; i < ${size * 100_000}; i++) sum += i % 7; return sum; })()`,
];

/**
 * Heavy native calls and hot loops beside timers.
 * @param {...Work} ofHost
 * @returns {Style}
 */
export function heavyWork(...ofHost) {
  /** @type {Operation} */
  const work = (random, then) =>
    `{ const answer = ${random.pick(...WORK, ...ofHost)(random.pick(1, 2, 4, 8))}; ${then('answer')} }`;
  /** @type {Operation} */
  const workThenTimer = (random, then) => work(random, () => timer(random, then));
  return { plain: [work, workThenTimer, workThenTimer], racy: [timed(work), workThenTimer] };
}

/**
 * Thresholds on elapsed time.
 * @param {...Operation} slow What takes a time that varies.
 * @returns {Style}
 */
export function thresholds(...slow) {
  /** @type {Operation} */
  const neverEarly = (random, then) => {
    const ms = random.pick(10, 25, 40);
    return `{ const start = Date.now(); setTimeout(() => { ${then(`Date.now() - start >= ${ms / 2}`)} }, ${ms}); }`;
  };
  /** @type {Operation} */
  const timeout = (random, then) => `new Promise((resolve) => {
    const timeout = setTimeout(() => resolve('timed out'), ${random.pick(5, 20, 50)});
    ${random.pick(...slow)(random, () => "clearTimeout(timeout); resolve('in time');")}
  }).then((result) => { ${then('result')} });`;
  return { plain: [neverEarly, ...slow], racy: [timeout, timeout, ...[timer, ...slow].map(timed)] };
}
