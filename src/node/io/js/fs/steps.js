'use strict';
// Each file operation is written once, as a generator that yields its system calls. Running those at once gives the
// `Sync` function. Running each in the pool gives the callback and promise forms, which so take Node's number of
// turns of the loop.

const { nextTick } = require('native:node');

/** @import { Done } from 'native:fs' */
/** @typedef {[call: (done: Done | undefined, ...args: any[]) => any, ...args: unknown[]]} Step */
/** @typedef {Generator<Step, any, any>} Steps */

/** @param {Steps} steps */
function runNow(steps) {
  let next = steps.next();
  while (!next.done) {
    const [call, ...args] = next.value;
    let result;
    try {
      result = call(undefined, ...args);
    } catch (error) {
      next = steps.throw(error);
      continue;
    }
    next = steps.next(result);
  }
  return next.value;
}

/**
 * What the operation throws before its first step, such as a bad argument, is thrown to the caller.
 * @param {Steps} steps
 * @param {Done} done
 * @param {(result: unknown) => void} [ifNoSteps] Takes the result of an operation that had nothing to do.
 */
function runInPool(steps, done, ifNoSteps) {
  /** @type {(step: Step) => void} */
  const take = ([call, ...args]) => call(resume, ...args);
  /** @type {Done} */
  function resume(error, result) {
    let next;
    try {
      next = error ? steps.throw(error) : steps.next(result);
    } catch (thrown) {
      return done(/** @type {Error} */ (thrown));
    }
    if (next.done) done(null, next.value);
    else take(next.value);
  }
  const first = steps.next();
  if (!first.done) take(first.value);
  else if (ifNoSteps) ifNoSteps(first.value);
  else nextTick(done, null, first.value);
}

/**
 * @param {Steps} steps
 * @returns {Promise<any>}
 */
const runPromised = (steps) =>
  new Promise((resolve, reject) => {
    let hasWaited = false;
    /** @type {Done} */
    const settle = (error, result) => (error ? reject(error) : resolve(result));
    /** @type {Done} */
    function done(error, result) {
      // In Node the pool's answer passes through two more promises on its way to the caller's.
      if (hasWaited)
        Promise.resolve()
          .then()
          .then(() => settle(error, result));
      else settle(error, result);
    }
    runInPool(steps, done, resolve);
    hasWaited = true;
  });

/**
 * A step that runs several operations side by side, and ends at the first failure.
 * @param {Done | undefined} done
 * @param {Steps[]} operations At least one.
 */
function together(done, operations) {
  if (!done) return operations.forEach(runNow);
  let left = operations.length;
  for (const steps of operations) {
    runInPool(steps, (error) => {
      if (left <= 0) return;
      left = error ? 0 : left - 1;
      if (left === 0) done(error);
    });
  }
}

/**
 * A step that waits for a promise.
 * @param {Done | undefined} done
 * @param {unknown} value
 */
function awaited(done, value) {
  if (!done) return value;
  Promise.resolve(value).then((result) => done(null, result), done);
}

/**
 * A step that fails at once. Unlike a throw, this reaches the callback even as the first step.
 * @param {Done | undefined} done
 * @param {Error} error
 */
function failing(done, error) {
  if (!done) throw error;
  done(error);
}

/**
 * Takes a step, and gives `undefined` if it fails with one of the codes.
 * @param {Step} step
 * @param {string[]} codes
 * @returns {Steps}
 */
function* tolerating(step, ...codes) {
  try {
    return (yield step) ?? true;
  } catch (error) {
    if (!codes.includes(/** @type {any} */ (error).code)) throw error;
  }
}

module.exports = { awaited, failing, runInPool, runNow, runPromised, together, tolerating };
