'use strict';
// The line-by-line difference in an assertion's message.

/** Unchanged lines shown after a change, or at the start. */
const CONTEXT = 5;
/** Beyond this many pairs of lines, the middle is shown as replaced whole. */
const LARGEST_TABLE = 4_000_000;

/**
 * A line that only gained or lost its comma has not changed.
 * @type {(a: string, b: string) => boolean}
 */
const same = (a, b) => a === b || `${a},` === b || a === `${b},`;

/**
 * Marks each line `+` (actual only), `-` (expected only) or blank, keeping as many as can be kept.
 * @type {(actual: string[], expected: string[]) => string[]}
 */
function markLines(actual, expected) {
  let start = 0;
  while (start < actual.length && start < expected.length && same(actual[start], expected[start])) start++;
  const [ours, theirs] = [actual.slice(start), expected.slice(start)];
  const width = theirs.length + 1;
  const isSmall = ours.length * width <= LARGEST_TABLE;
  // kept[i * width + j] is how many lines the two tails from i and j have in common.
  const kept = new Uint32Array(isSmall ? (ours.length + 1) * width : 0);
  for (let i = isSmall ? ours.length - 1 : -1; i >= 0; i--) {
    for (let j = theirs.length - 1, at = i * width + j; j >= 0; j--, at--) {
      kept[at] = same(ours[i], theirs[j]) ? kept[at + width + 1] + 1 : Math.max(kept[at + width], kept[at + 1]);
    }
  }
  /** @type {(a: string, b: string) => string} */
  const unchanged = (a, b) => `  ${a.endsWith(',') ? a : b}`;
  const lines = actual.slice(0, start).map((line, i) => unchanged(line, expected[i]));
  for (let i = 0, j = 0; i < ours.length || j < theirs.length;) {
    const at = i * width + j;
    if (i < ours.length && j < theirs.length && same(ours[i], theirs[j])) lines.push(unchanged(ours[i++], theirs[j++]));
    else if (i < ours.length && (j === theirs.length || !(kept[at + width] < kept[at + 1])))
      lines.push(`+ ${ours[i++]}`);
    else lines.push(`- ${theirs[j++]}`);
  }
  return lines;
}

/** @type {(actual: string[], expected: string[]) => { text: string, hasSkipped: boolean }} */
function diff(actual, expected) {
  const shown = [];
  let hasSkipped = false;
  /** @type {string[]} */
  let run = [];
  for (const line of markLines(actual, expected)) {
    if (line[0] === ' ') {
      run.push(line);
      continue;
    }
    const skips = run.length > CONTEXT + 2;
    shown.push(...(skips ? [...run.slice(0, CONTEXT), '...', run.at(-1)] : run), line);
    hasSkipped ||= skips;
    run = [];
  }
  return { text: [...shown, ...run.slice(0, CONTEXT)].join('\n'), hasSkipped };
}

module.exports = { diff };
