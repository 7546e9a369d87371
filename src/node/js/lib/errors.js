'use strict';
// Errors that carry Node's `code` and message. Each maker is a plain call: `throw ERR_OUT_OF_RANGE(…)`.

/** @type {(value: unknown, options?: object) => string} */
const inspect = (value, options) => require('../../../web/js/inspect.js').inspect(value, options);

/** @this {Error & { code: string }} */
function toStringWithCode() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/**
 * Makes an error whose code also shows in its stack and its string form.
 * @param {new (message: string) => Error} Base
 * @param {string} code
 * @param {string} message
 * @returns {Error & { code: string }}
 */
function coded(Base, code, message) {
  const error = Object.assign(new Base(message), { code });
  Object.defineProperty(error, 'toString', { value: toStringWithCode, writable: true, configurable: true });
  const frames = String(error.stack).replace(`${error.name}: ${message}`, '');
  Object.defineProperty(error, 'stack', {
    value: `${error}${frames.startsWith(' ') ? '\n' : ''}${frames}`,
    writable: true,
    configurable: true,
  });
  return error;
}

class AbortError extends Error {
  /**
   * @param {string} [message]
   * @param {{ cause?: unknown }} [options]
   */
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** @type {(items: string[], word: string) => string} */
const listed = (items, word) =>
  items.length < 3 ? items.join(` ${word} `) : `${items.slice(0, -1).join(', ')}, ${word} ${items.at(-1)}`;

/** @type {(name: string) => string} */
const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

/**
 * The words after "Received".
 * @param {any} value
 */
function describe(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

/**
 * Words a list of type names, class names and literal values as one demand.
 * @param {string[]} expected
 */
function demand(expected) {
  const isType = /^(string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;
  const isClass = /^[A-Z][a-zA-Z0-9]*$/;
  let types = expected.filter((name) => isType.test(name)).map((name) => name.toLowerCase());
  const classes = expected.filter((name) => !isType.test(name) && isClass.test(name));
  const others = expected.filter((name) => !isType.test(name) && !isClass.test(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const parts = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one ' : ''}of type ${listed(types, 'or')}`);
  if (classes.length > 0) parts.push(`an instance of ${listed(classes, 'or')}`);
  if (others.length > 1) parts.push(`one of ${listed(others, 'or')}`);
  if (others.length === 1) parts.push(`${/[A-Z]/.test(others[0]) ? 'an ' : ''}${others[0]}`);
  return parts.join(' or ');
}

/** @type {(name: string, expected: string | string[], actual: unknown) => Error} */
function ERR_INVALID_ARG_TYPE(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const message = `The ${subject} must be ${demand([expected].flat())}. Received ${describe(actual)}`;
  return coded(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/** @type {(name: string, value: unknown, reason?: string) => Error} */
function ERR_INVALID_ARG_VALUE(name, value, reason = 'is invalid') {
  const shown = inspect(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  return coded(TypeError, 'ERR_INVALID_ARG_VALUE', `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`);
}

/** @type {(name: string, range: string, value: any) => Error} */
function ERR_OUT_OF_RANGE(name, range, value) {
  const isHuge = (Number.isInteger(value) || typeof value === 'bigint') && (value > 2 ** 32 || value < -(2 ** 32));
  const received = inspect(value, { numericSeparator: isHuge });
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
  return coded(RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @type {(expected: string, name: string, value: unknown) => Error} */
function ERR_INVALID_RETURN_VALUE(expected, name, value) {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${describe(value)}.`;
  return coded(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

/** @type {(...names: (string | string[])[]) => Error} */
function ERR_MISSING_ARGS(...names) {
  const quoted = names.map((choices) => `"${[choices].flat().join('" or "')}"`);
  const message = `The ${listed(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
  return coded(TypeError, 'ERR_MISSING_ARGS', message);
}

/** @type {(encoding: unknown) => Error} */
const ERR_UNKNOWN_ENCODING = (encoding) =>
  coded(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${String(encoding)}`);

/** @type {(method: string) => Error} */
const ERR_METHOD_NOT_IMPLEMENTED = (method) =>
  coded(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);

/**
 * The error for a part of Node's API that renderloop lacks.
 * @param {string} name
 */
function unsupported(name) {
  const { noteUnsupported } = require('native:engine');
  return coded(Error, 'ERR_NOT_SUPPORTED', noteUnsupported(`${name} is not supported by renderloop`));
}

/**
 * Gives `target` a function for each name that throws `unsupported`, so that a missing API fails by name.
 * @param {object} target
 * @param {string} owner
 * @param {string[]} names
 */
function refuse(target, owner, names) {
  for (const name of names) {
    Reflect.set(target, name, function () {
      throw unsupported(`${owner}.${name}`);
    });
  }
}

module.exports = {
  AbortError,
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_RETURN_VALUE,
  ERR_METHOD_NOT_IMPLEMENTED,
  ERR_MISSING_ARGS,
  ERR_OUT_OF_RANGE,
  ERR_UNKNOWN_ENCODING,
  coded,
  refuse,
  unsupported,
};
