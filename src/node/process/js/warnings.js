'use strict';
// `process.emitWarning`, and the listener that prints warnings.

const { write } = require('native:engine');
const { nextTick, version } = require('native:node');
const { validateString } = require('../../js/lib/validators.js');
const { hasFlag } = require('./flags.js');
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
  const isDeprecation = error.name === 'DeprecationWarning';
  if (isDeprecation && (process.noDeprecation ?? hasFlag('--no-deprecation'))) return;
  const throws = isDeprecation && (process.throwDeprecation ?? hasFlag('--throw-deprecation'));
  nextTick(() => {
    if (throws) throw error;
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
    throw require('../../js/lib/errors.js').ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], warning);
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
  const { code, detail, name, message, stack } = /** @type {Warning} */ (warning);
  if (['--no-warnings', `--disable-warning=${name}`, `--disable-warning=${code}`].some(hasFlag)) return;
  const isTraced =
    (process.traceProcessWarnings ?? hasFlag('--trace-warnings')) ||
    (name === 'DeprecationWarning' && (process.traceDeprecation ?? hasFlag('--trace-deprecation')));
  const frames = isTraced ? (String(stack).match(/\n {4}at .*/g) ?? []).join('') : '';
  const lines = `${name}: ${message}${frames}${typeof detail === 'string' ? `\n${detail}` : ''}`;
  const origin = require('native:engine').isCompared ? 'node' : `node:${process.pid}`;
  const text = `(${origin}) ${code ? `[${code}] ` : ''}${lines}\n`;
  // Making the stream takes time, so it is used only if a script may have changed it.
  if (Object.getOwnPropertyDescriptor(process, 'stderr')?.get) write(2, text);
  else process.stderr.write(text);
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
