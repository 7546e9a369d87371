'use strict';
// `process.emitWarning`, and the listener that prints warnings.

const { write } = require('native:engine');
const { nextTick, version } = require('native:node');
const { validateString } = require('../lib/validators.js');
const process = require('./process.js');

/** @typedef {Error & { code?: string, detail?: string }} Warning */

const LONGEST_DELAY = 2 ** 31 - 1;

/** The kinds of bad delay that Node mentions only once. */
const mentioned = new Set();

/**
 * @param {unknown} warning
 * @param {any} [type] A name, or `{ type, code, detail }`.
 * @param {any} [code]
 */
function emitWarning(warning, type, code) {
  const isOptions = typeof type === 'object' && type !== null && !Array.isArray(type);
  const error = toWarning(warning, isOptions ? type : typeof type === 'function' ? {} : { type, code });
  if (error.name === 'DeprecationWarning' && process.noDeprecation) return;
  nextTick(() => {
    if (error.name === 'DeprecationWarning' && process.throwDeprecation) throw error;
    process.emit('warning', error);
  });
}

/**
 * @param {unknown} warning
 * @param {{ type?: string, code?: string, detail?: unknown }} options
 * @returns {Warning}
 */
function toWarning(warning, { type, code, detail }) {
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined && typeof code !== 'function') validateString(code, 'code');
  if (warning instanceof Error) return warning;
  if (typeof warning !== 'string') {
    throw require('../lib/errors.js').ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], warning);
  }
  /** @type {Warning} */
  const error = new Error(warning);
  error.name = type || 'Warning';
  if (typeof code === 'string') error.code = code;
  if (typeof detail === 'string') error.detail = detail;
  return error;
}

/** @param {unknown} warning */
function printWarning(warning) {
  if (!(warning instanceof Error)) return;
  const { code, detail, name, message } = /** @type {Warning} */ (warning);
  const lines = `${name}: ${message}${typeof detail === 'string' ? `\n${detail}` : ''}`;
  write(2, `(node:${process.pid}) ${code ? `[${code}] ` : ''}${lines}\n`);
}

/**
 * Says why a timer's delay became 1 ms.
 * @param {number} delay Too large, negative or NaN.
 */
function warnOfDelay(delay) {
  const warn = (/** @type {string} */ fault, /** @type {string} */ name) =>
    emitWarning(`${delay} ${fault}.\nTimeout duration was set to 1.`, name);
  if (delay > LONGEST_DELAY) {
    warn('does not fit into a 32-bit signed integer', 'TimeoutOverflowWarning');
    return;
  }
  const name = delay < 0 ? 'TimeoutNegativeWarning' : 'TimeoutNaNWarning';
  if (version === 10 || mentioned.has(name)) return;
  mentioned.add(name);
  warn(delay < 0 ? 'is a negative number' : 'is not a number', name);
}

module.exports = { emitWarning, printWarning, warnOfDelay };
