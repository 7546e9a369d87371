'use strict';
// Node's `console` module: the global console, and `Console` for one that writes to streams of the user's.

const { console } = require('native:console');
const { consoleMethods } = require('../../../web/js/console.js');
const { formatWithOptions } = require('../../../web/js/format.js');
const { coded } = require('./errors.js');
const { writeLogLine } = require('./log-writer.js');
const { validateInteger, validateOneOf } = require('./validators.js');

/** @type {(owner: any, options: Record<string, any>) => Record<string, Function>} */
function methodsFor(owner, options) {
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode = 'auto', groupIndentation = 2 } = options;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write === 'function') continue;
    throw coded(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', `Console expects a writable stream instance for ${name}`);
  }
  validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  validateInteger(groupIndentation, 'groupIndentation', 0, 1000);

  let indent = '';
  const streamOf = (/** @type {1 | 2} */ descriptor) => (descriptor === 1 ? stdout : stderr);
  /** @type {(descriptor: 1 | 2, text: string) => void} */
  function print(descriptor, text) {
    const lines = `${indent}${text.replaceAll('\n', `\n${indent}`)}\n`;
    if (ignoreErrors) writeLogLine(streamOf(descriptor), lines);
    else streamOf(descriptor).write(lines);
  }
  /** @type {(descriptor: 1 | 2) => (...values: unknown[]) => void} */
  function logger(descriptor) {
    const stream = streamOf(descriptor);
    const colors = colorMode === 'auto' ? Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? 4) > 2 : colorMode;
    return (...values) => print(descriptor, formatWithOptions({ colors, ...options.inspectOptions }, ...values));
  }
  const [log, warn] = [logger(1), logger(2)];
  const setIndent = (/** @type {number} */ spaces) => void (indent = ' '.repeat(spaces));
  const others = consoleMethods({ console: owner, print, setIndent }, groupIndentation);
  return { log, info: log, debug: log, dirxml: log, warn, error: warn, ...others };
}

/**
 * A plain function, not a class, because it may be called without `new`.
 * @type {(this: any, options: any, stderr?: unknown, ignoreErrors?: unknown) => any}
 */
const Console = function Console(options, stderr, ignoreErrors) {
  if (this === console || !(this instanceof Console))
    return Reflect.construct(Console, [options, stderr, ignoreErrors]);
  if (!options || typeof options.write === 'function') options = { stdout: options, stderr, ignoreErrors };
  // A subclass's own methods must stay in front.
  for (const [name, method] of Object.entries(methodsFor(this, options))) {
    if (!(name in this)) Reflect.set(this, name, method);
  }
  return this;
};

Object.defineProperty(Console, Symbol.hasInstance, {
  /** @param {object} value */
  value(value) {
    return (value === console && this === Console) || Object.prototype.isPrototypeOf.call(this.prototype, value);
  },
});

module.exports = Object.defineProperty(console, 'Console', { value: Console, writable: true });
