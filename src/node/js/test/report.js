'use strict';
// Prints results in the form of Node's `spec` reporter.

const { isCompared, now } = require('native:engine');
const { write } = require('native:terminal');
const { inspect } = require('../../../web/js/inspect.js');

/** @typedef {InstanceType<typeof import('./test.js').Test>} Test */

/**
 * Returns a function that gives the milliseconds since this call. A run that is compared with others measures nothing,
 * since a duration is no part of its outcome.
 * @returns {() => number | undefined}
 */
function startStopwatch() {
  if (isCompared) return () => undefined;
  const start = now();
  return () => now() - start;
}

/** @param {Test} test */
function headline(test) {
  const symbol = test.skip ? '﹣' : test.failure ? (test.todo ? '⚠' : '✖') : '✔';
  const reason = test.skip || test.todo;
  const remark = typeof reason === 'string' ? reason : test.skip ? 'SKIP' : 'TODO';
  const duration = test.duration === undefined ? '' : ` (${Number(test.duration.toFixed(6))}ms)`;
  return `${symbol} ${test.name}${duration}${reason ? ` # ${remark}` : ''}`;
}

/** @param {Test} test */
const reportedChildren = (test) => test.children.filter((child) => !child.isOmitted);

/** @type {(test: Test) => string[]} */
function linesOf(test) {
  const inner = reportedChildren(test)
    .flatMap(linesOf)
    .map((line) => `  ${line}`);
  const opening = inner.length > 0 ? [`▶ ${test.name}`] : [];
  return [...opening, ...inner, headline(test), ...test.notes.map((note) => `ℹ ${note}`)];
}

/**
 * As in Node, the tests go on if nobody reads their report, but the run fails.
 * @param {string[]} lines
 */
function print(lines) {
  if (write(1, `${lines.join('\n')}\n`)) require('../exit.js').setExitCode(1);
}

/** @param {Test} test */
const printResult = (test) => print(linesOf(test));

/** @type {(test: Test) => Test[]} */
const descendants = (test) => reportedChildren(test).flatMap((child) => [child, ...descendants(child)]);

/** @param {Test} test */
function verdictOn({ skip, todo, failure }) {
  if (skip || todo) return skip ? 'skipped' : 'todo';
  return failure ? (failure.isCancelled ? 'cancelled' : 'fail') : 'pass';
}

/** @param {Test} test */
const hasOwnFailure = (test) => test.hasFailed && !test.failure?.isInherited;

/** @param {Test} root */
function printSummary(root) {
  const all = descendants(root);
  const verdicts = all.filter((test) => !test.isSuite).map(verdictOn);
  const count = (/** @type {string} */ verdict) => `${verdict} ${verdicts.filter((each) => each === verdict).length}`;
  const totals = [`tests ${verdicts.length}`, `suites ${all.length - verdicts.length}`];
  totals.push(...['pass', 'fail', 'cancelled', 'skipped', 'todo'].map(count));
  if (root.duration !== undefined) totals.push(`duration_ms ${root.duration.toFixed(6)}`);
  print([...root.notes, ...totals].map((line) => `ℹ ${line}`));
  const failed = [...all, root].filter(hasOwnFailure);
  if (failed.length > 0) print(['', '✖ failing tests:']);
  for (const test of failed) print(['', headline(test), inspect(test.failure?.error).replace(/^/gm, '  ')]);
}

module.exports = { printResult, printSummary, startStopwatch };
