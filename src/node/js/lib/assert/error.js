'use strict';
// `AssertionError`, and the message that each kind of comparison gets.

const { inspect } = require('../../../../web/js/inspect.js');
const { validateObject } = require('../validators.js');

/** @type {Record<string, string>} */
const HEADINGS = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};
/** Two values that are together no longer than this go on one line. */
const SHORT_PAIR = 12;
const TERMINAL_WIDTH = 80;

/** @type {(value: unknown) => boolean} */
const isReference = (value) => Object(value) === value;

/** @type {(value: unknown) => string} */
const show = (value) =>
  inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    sorted: true,
    getters: true,
  });

/**
 * Two errors' stacks nearly always differ, and are not compared.
 * @type {(value: any, ancestors?: unknown[]) => unknown}
 */
function withoutStack(value, ancestors = []) {
  if (!(value instanceof Error) || ancestors.includes(value)) return value;
  const copy = Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  Object.defineProperty(copy, 'message', { value: value.message });
  if (Object.hasOwn(value, 'cause')) {
    Object.defineProperty(copy, 'cause', { value: withoutStack(value.cause, [...ancestors, value]) });
  }
  return copy;
}

/** @type {(text: string, limit: number) => string} */
const clipped = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);

/** @type {(actual: unknown, expected: unknown, heading: string) => string} */
function oneLineDifference(actual, expected, heading) {
  const [ours, theirs] = [show(actual), show(expected)];
  const strings = [actual, expected].filter((value) => typeof value === 'string').length;
  const length = ours.length + theirs.length;
  if (length - 2 * strings <= SHORT_PAIR && (actual !== 0 || expected !== 0))
    return `${heading}\n\n${ours} !== ${theirs}\n`;
  const at = ours.split('').findIndex((character, index) => character !== theirs[index]);
  const caret = length <= TERMINAL_WIDTH && at >= 3 ? `\n${' '.repeat(at + 2)}^` : '';
  return `${heading}\n+ actual - expected\n\n+ ${ours}\n- ${theirs}${caret}\n`;
}

/** @type {(actual: unknown, expected: unknown, operator: string, custom?: string) => string} */
function difference(actual, expected, operator, custom) {
  const areReferences = isReference(actual) && isReference(expected);
  const wantsIdentity = operator === 'strictEqual' && areReferences;
  const heading =
    custom || (wantsIdentity ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const [ours, theirs] = [show(actual), show(expected)];
  if (!areReferences && !`${ours}${theirs}`.includes('\n')) return oneLineDifference(actual, expected, heading);
  if (ours === theirs) return `${custom || 'Values have same structure but are not reference-equal:'}\n\n${ours}\n`;
  const { text, hasSkipped } = require('./diff.js').diff(ours.split('\n'), theirs.split('\n'));
  return `${heading}\n+ actual - expected${hasSkipped ? '\n... Skipped lines' : ''}\n\n${text}\n`;
}

/** @type {(actual: unknown, operator: string) => string} */
function unwantedEquality(actual, operator) {
  const isIdentity = operator === 'notStrictEqual' && isReference(actual);
  const heading = isIdentity ? 'Expected "actual" not to be reference-equal to "expected":' : HEADINGS[operator];
  const text = show(actual);
  if (text.includes('\n')) return `${heading}\n\n${text}\n`;
  return `${heading}${text.length > 5 ? '\n\n' : ' '}${text}`;
}

/** @type {(options: any) => string} */
function messageFor({ actual, expected, operator, message }) {
  if (actual instanceof Error && expected instanceof Error)
    [actual, expected] = [withoutStack(actual), withoutStack(expected)];
  const custom = message == null ? undefined : String(message);
  if (/^(strict|deepStrict|partialDeepStrict)Equal$/.test(operator))
    return difference(actual, expected, operator, custom);
  if (custom !== undefined) return custom;
  if (operator in HEADINGS) return unwantedEquality(actual, operator);
  const limit = /deepEqual/i.test(operator) ? 1024 : 512;
  const [ours, theirs] = [actual, expected].map((value) => clipped(show(value), limit));
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${ours}\n\nshould loosely deep-equal\n\n${theirs}`;
  }
  if (operator !== 'notDeepEqual') return `${ours} ${operator} ${theirs}`;
  if (ours === theirs) return `Expected "actual" not to be loosely deep-equal to:\n\n${ours}`;
  return `Expected values not to be loosely deep-equal:\n\n${ours}\n\nshould not loosely deep-equal\n\n${theirs}`;
}

class AssertionError extends Error {
  /** @param {{ actual?: unknown, expected?: unknown, operator?: string, message?: unknown }} options */
  constructor(options) {
    validateObject(options, 'options');
    super(messageFor(options));
    Object.defineProperty(this, 'name', { value: 'AssertionError', writable: true, configurable: true });
    this.generatedMessage = !options.message;
    this.code = 'ERR_ASSERTION';
    this.actual = options.actual;
    this.expected = options.expected;
    this.operator = options.operator;
    this.diff = 'simple';
    this.stack = String(this.stack).replace(/^\w*Error/, 'AssertionError [ERR_ASSERTION]');
  }

  /** @override */
  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /**
   * The message shows both values in full already.
   * @type {(depth: number, options: object) => string}
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    return inspect(this, { ...options, customInspect: false, depth: 0 });
  }
}

module.exports = { AssertionError, difference };
