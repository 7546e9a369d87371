'use strict';
// Node's `util.inspect`, which both consoles use. The work is in inspect/: `printer.js` walks the value, `shapes.js`
// says what each kind of object shows, and `layout.js` breaks the lines.

const { Printer, custom } = require('./inspect/printer.js');

const defaultOptions = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/** @type {Record<string, string>} */
const styles = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: 'red',
  module: 'underline',
});

/** @type {(text: string, kind: string) => string} */
function stylizeWithColor(text, kind) {
  const codes = require('./inspect/colors.js')[styles[kind]];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

/**
 * @param {unknown} value
 * @param {any} [given] options, or `showHidden` in the old positional form
 * @param {number | null} [depth]
 * @param {boolean} [colors]
 * @returns {string}
 */
function inspect(value, given, depth, colors) {
  const options = { ...defaultOptions, ...(typeof given === 'boolean' ? { showHidden: given } : given) };
  if (depth !== undefined) options.depth = depth;
  if (colors !== undefined) options.colors = colors;
  options.stylize = options.colors ? stylizeWithColor : (options.stylize ?? String);
  return new Printer(options, inspect).print(value, 0);
}

Object.assign(inspect, { custom, styles });
Object.defineProperties(inspect, {
  colors: { enumerable: true, get: () => require('./inspect/colors.js') },
  defaultOptions: {
    get: () => defaultOptions,
    set(options) {
      Object.assign(defaultOptions, options);
    },
  },
});

module.exports = { inspect };
