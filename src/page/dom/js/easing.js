'use strict';

// Easing functions: https://drafts.csswg.org/css-easing-1/.

const { unsupported } = require('../../../web/js/webidl.js');

/** @type {Map<string, string>} */
const KEYWORDS = new Map([
  ['ease', 'cubic-bezier(0.25, 0.1, 0.25, 1)'],
  ['ease-in', 'cubic-bezier(0.42, 0, 1, 1)'],
  ['ease-out', 'cubic-bezier(0, 0, 0.58, 1)'],
  ['ease-in-out', 'cubic-bezier(0.42, 0, 0.58, 1)'],
  ['step-start', 'steps(1, start)'],
  ['step-end', 'steps(1, end)'],
]);

/** @type {(controls: number[], progress: number) => number} */
function bezier([x1, y1, x2, y2], progress) {
  if (progress === 0 || progress === 1) return progress;
  /** @type {(first: number, second: number, t: number) => number} */
  const along = (first, second, t) => 3 * (1 - t) * t * ((1 - t) * first + t * second) + t ** 3;
  let t = 0.5;
  for (let step = 0.25; step > 1e-12; step /= 2) t += along(x1, x2, t) < progress ? step : -step;
  return along(y1, y2, t);
}

/** @type {(count: number, position: string, progress: number, isBefore: boolean) => number} */
function steps(count, position, progress, isBefore) {
  const jumps = count + (position === 'jump-both' ? 1 : position === 'jump-none' ? -1 : 0);
  const taken = isBefore ? Math.ceil(progress * count) - 1 : Math.floor(progress * count);
  return Math.max(0, Math.min(taken + Number(/start|both/.test(position)), jumps)) / jumps;
}

/**
 * `isBefore` is whether the effect has yet to start, when a step at 0 has not been taken.
 * @type {(easing: string, progress: number, isBefore: boolean) => number}
 */
function ease(easing, progress, isBefore) {
  const text = easing.trim().toLowerCase();
  if (text === 'linear') return progress;
  const [name, ...values] = (KEYWORDS.get(text) ?? text).split(/[\s(),]+/).filter(Boolean);
  if (name === 'cubic-bezier' && values.length === 4) return bezier(values.map(Number), progress);
  if (name === 'steps' && +values[0] >= 1) return steps(+values[0], values[1] ?? 'end', progress, isBefore);
  throw unsupported(`the progress of an animation with the easing '${easing}'`);
}

module.exports = { ease };
