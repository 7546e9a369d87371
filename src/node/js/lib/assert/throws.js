'use strict';
// `assert.throws`, `assert.rejects` and their opposites.

const { inspect } = require('../../../../web/js/inspect.js');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_RETURN_VALUE } = require('../errors.js');
const { isDeepStrictEqual } = require('../util/deep-equal.js');
const { validateFunction } = require('../validators.js');
const { AssertionError, difference } = require('./error.js');

/** @typedef {{ error: any } | undefined} Outcome */

/** @type {(action: Function) => Outcome} */
function outcomeOf(action) {
  validateFunction(action, 'fn');
  try {
    action();
  } catch (error) {
    return { error };
  }
  return undefined;
}

/** @type {(action: any) => Promise<Outcome>} */
async function eventualOutcomeOf(action) {
  const promise = typeof action === 'function' ? action() : action;
  if (typeof promise?.then !== 'function' || typeof promise.catch !== 'function') {
    if (promise === action) throw ERR_INVALID_ARG_TYPE('promiseFn', ['function', 'Promise'], action);
    throw ERR_INVALID_RETURN_VALUE('instance of Promise', 'promiseFn', promise);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
  return undefined;
}

/** An error's compared properties, as a failure shows them. */
class Comparison {}

/** @type {(actual: any, expected: any) => string | undefined} */
function propertyMismatch(actual, expected) {
  if (typeof actual !== 'object' || actual === null) return difference(actual, expected, 'deepStrictEqual');
  const keys = Object.keys(expected).concat(expected instanceof Error ? ['name', 'message'] : []);
  if (keys.length === 0) throw ERR_INVALID_ARG_VALUE('error', expected, 'may not be an empty object');
  const fits = (/** @type {string} */ key) =>
    typeof actual[key] === 'string' && expected[key] instanceof RegExp && expected[key].test(actual[key]);
  if (keys.every((key) => fits(key) || (key in actual && isDeepStrictEqual(actual[key], expected[key]))))
    return undefined;
  const [ours, theirs] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in actual) Reflect.set(ours, key, actual[key]);
    Reflect.set(theirs, key, fits(key) ? actual[key] : expected[key]);
  }
  return difference(ours, theirs, 'deepStrictEqual');
}

/**
 * Says how an error falls short of a pattern, class, set of properties or validation function, if it does.
 * @type {(actual: any, expected: any) => string | undefined}
 */
function mismatch(actual, expected) {
  if (expected instanceof RegExp) {
    if (expected.test(String(actual))) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${inspect(String(actual))}\n`;
  }
  if (typeof expected !== 'function') return propertyMismatch(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  const isError = actual instanceof Error;
  if (Object.prototype.isPrototypeOf.call(Error, expected)) {
    const received = isError ? actual.constructor.name : inspect(actual, { depth: -1 });
    const detail = isError && actual.message ? `\n\nError message:\n\n${actual.message}` : '';
    return `The error is expected to be an instance of "${expected.name}". Received "${received}"${detail}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : '';
  const detail = isError ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${detail}`;
}

/** @type {(operator: string) => string} */
const nounFor = (operator) => (/reject/i.test(operator) ? 'rejection' : 'exception');

/** @type {(operator: string, outcome: Outcome, expected: any, message: any) => void} */
function expectError(operator, outcome, expected, message) {
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected != null && Object(expected) !== expected) {
    throw ERR_INVALID_ARG_TYPE('error', ['Object', 'Error', 'function', 'RegExp'], expected);
  }
  if (!outcome) {
    const detail = `${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`;
    throw new AssertionError({ expected, operator, message: `Missing expected ${nounFor(operator)}${detail}` });
  }
  const complaint = expected && mismatch(outcome.error, expected);
  if (!complaint) return;
  const error = new AssertionError({ actual: outcome.error, expected, operator, message: message ?? complaint });
  throw Object.assign(error, { generatedMessage: !message });
}

/** @type {(operator: string, outcome: Outcome, unwanted: any, message: any) => void} */
function expectNoError(operator, outcome, unwanted, message) {
  if (!outcome) return;
  if (typeof unwanted === 'string') [unwanted, message] = [undefined, unwanted];
  const actual = outcome.error;
  if (unwanted && mismatch(actual, unwanted)) throw actual;
  const text = `Got unwanted ${nounFor(operator)}${message ? `: ${message}` : '.'}\nActual message: "${actual?.message}"`;
  throw new AssertionError({ actual, expected: unwanted, operator, message: text });
}

/** @type {Record<string, (action: any, expected?: unknown, message?: unknown) => unknown>} */
const assertions = {
  throws: (action, expected, message) => expectError('throws', outcomeOf(action), expected, message),
  doesNotThrow: (action, unwanted, message) => expectNoError('doesNotThrow', outcomeOf(action), unwanted, message),
  rejects: async (action, expected, message) =>
    expectError('rejects', await eventualOutcomeOf(action), expected, message),
  doesNotReject: async (action, unwanted, message) =>
    expectNoError('doesNotReject', await eventualOutcomeOf(action), unwanted, message),
};

module.exports = assertions;
