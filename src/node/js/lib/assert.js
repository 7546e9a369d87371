'use strict';
// Node's `assert`. The parts are in assert/.

const { format } = require('../../../web/js/format.js');
const { inspect } = require('../../../web/js/inspect.js');
const { AssertionError } = require('./assert/error.js');
const { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS, refuse } = require('./errors.js');
const { containsDeeply, isDeepEqual, isDeepStrictEqual, looselyEqual } = require('./util/deep-equal.js');

/**
 * @param {{ actual?: unknown, expected?: unknown, operator: string }} facts
 * @param {any[]} given what the caller passed as a message: an error, a function, or a string and its values
 * @param {() => string | undefined} [generate] makes a message, if the operator has none of its own
 * @returns {never}
 */
function failWith(facts, [given, ...values], generate) {
  if (given instanceof Error) throw given;
  if (typeof given === 'function') given = given(facts.actual, facts.expected);
  const message = values.length > 0 ? format(given, ...values) : (given ?? generate?.());
  throw Object.assign(new AssertionError({ ...facts, message }), { generatedMessage: !given });
}

/** The source of the call that failed, if it is all on one line. The engine points somewhere among its arguments. */
function failedCall() {
  const [, line = '', caret = ''] = require('native:engine').describe(new Error()).excerpt.split('\n');
  const calls = Array.from(line.matchAll(/[\p{ID_Continue}$.]+\(/gu)).filter(
    (call) => call.index <= caret.indexOf('^'),
  );
  const start = (calls.findLast(([callee]) => /assert|\bok\(/i.test(callee)) ?? calls.at(-1))?.index ?? line.length;
  let depth = 0;
  for (const token of line.slice(start).matchAll(/(['"`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    if (token[0] === '(') depth++;
    if (token[0] === ')' && --depth === 0) return line.slice(start, start + token.index + 1);
  }
  return undefined;
}

/** @type {(...args: unknown[]) => void} */
function ok(...args) {
  if (args[0]) return;
  failWith({ actual: args[0], expected: true, operator: '==' }, args.slice(1), () => {
    if (args.length === 0) return 'No value argument passed to `assert.ok()`';
    const call = failedCall();
    return call && `The expression evaluated to a falsy value:\n\n  ${call}\n`;
  });
}

/** @type {(operator: string, test: (a: unknown, b: unknown) => boolean, wanted: boolean) => Function} */
const comparing = (operator, test, wanted) =>
  function (/** @type {unknown} */ actual, /** @type {unknown} */ expected, /** @type {unknown[]} */ ...message) {
    if (arguments.length < 2) throw ERR_MISSING_ARGS('actual', 'expected');
    if (test(actual, expected) !== wanted) failWith({ actual, expected, operator }, message);
  };

/** @type {(operator: string, wanted: boolean) => (actual: unknown, expected: unknown, ...message: unknown[]) => void} */
const matching =
  (operator, wanted) =>
  (actual, expected, ...message) => {
    if (!(expected instanceof RegExp)) throw ERR_INVALID_ARG_TYPE('regexp', 'RegExp', expected);
    if (typeof actual === 'string' && expected.test(actual) === wanted) return;
    failWith({ actual, expected, operator }, message, () => {
      const shown = inspect(actual);
      if (typeof actual !== 'string') {
        return `The "string" argument must be of type string. Received type ${typeof actual} (${shown})`;
      }
      const complaint = wanted ? 'did not match' : 'was expected to not match';
      return `The input ${complaint} the regular expression ${expected}. Input:\n\n${shown}\n`;
    });
  };

/** @param {any} actual */
function ifError(actual) {
  if (actual == null) return;
  const shown =
    typeof actual.message === 'string' ? actual.message || (actual.constructor?.name ?? '') : inspect(actual);
  failWith({ actual, expected: null, operator: 'ifError' }, [`ifError got unwanted exception: ${shown}`]);
}

const shared = {
  AssertionError,
  ok,
  fail: (/** @type {unknown} */ message) => failWith({ operator: 'fail' }, [message], () => 'Failed'),
  strictEqual: comparing('strictEqual', Object.is, true),
  notStrictEqual: comparing('notStrictEqual', Object.is, false),
  deepStrictEqual: comparing('deepStrictEqual', isDeepStrictEqual, true),
  notDeepStrictEqual: comparing('notDeepStrictEqual', isDeepStrictEqual, false),
  partialDeepStrictEqual: comparing('partialDeepStrictEqual', containsDeeply, true),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
  ifError,
  ...require('./assert/throws.js'),
};
refuse(shared, 'assert', ['Assert']);

/** @type {any} */
const strict = Object.assign(ok.bind(undefined), shared, {
  equal: shared.strictEqual,
  notEqual: shared.notStrictEqual,
  deepEqual: shared.deepStrictEqual,
  notDeepEqual: shared.notDeepStrictEqual,
});
strict.strict = strict;

module.exports = Object.assign(ok, shared, {
  equal: comparing('==', looselyEqual, true),
  notEqual: comparing('!=', looselyEqual, false),
  deepEqual: comparing('deepEqual', isDeepEqual, true),
  notDeepEqual: comparing('notDeepEqual', isDeepEqual, false),
  strict,
});
