'use strict';
// Node's `console` module: the global console, and `Console` for one that writes to streams of the user's.

const { console } = require('native:console');
const { consoleMethods } = require('../../../common/js/console.js');
const { formatWithOptions } = require('../../../common/js/format.js');

class Console {
  /**
   * @param {any} options or the stream for stdout
   * @param {any} [errorStream]
   */
  constructor(options, errorStream) {
    if (typeof options?.write === 'function') options = { stdout: options, stderr: errorStream };
    const { stdout, stderr = stdout, inspectOptions, groupIndentation } = options ?? {};
    if (typeof stdout?.write !== 'function') {
      const message = 'Console expects a writable stream instance for stdout';
      throw require('./errors.js').coded(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', message);
    }
    let indent = '';
    /** @type {(descriptor: 1 | 2, text: string) => void} */
    const print = (descriptor, text) =>
      (descriptor === 1 ? stdout : stderr).write(`${indent}${text.replaceAll('\n', `\n${indent}`)}\n`);
    /** @type {(descriptor: 1 | 2) => (...values: unknown[]) => void} */
    const logger =
      (descriptor) =>
      (...values) =>
        void print(descriptor, formatWithOptions(inspectOptions, ...values));
    const [log, warn] = [logger(1), logger(2)];
    const setIndent = (/** @type {number} */ spaces) => void (indent = ' '.repeat(spaces));
    const methods = consoleMethods({ console: /** @type {any} */ (this), print, setIndent }, groupIndentation);
    // A subclass's own methods must stay in front.
    for (const [name, method] of Object.entries({ log, info: log, debug: log, warn, error: warn, ...methods })) {
      if (!(name in this)) Reflect.set(this, name, method);
    }
  }
}

module.exports = Object.assign(console, { Console });
