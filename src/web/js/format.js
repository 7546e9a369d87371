'use strict';
// Node's `util.format`: `%` specifiers, then the remaining values with spaces between.

const { classOf, proxyDetails } = require('native:inspect');

/** @type {(value: unknown, options?: object) => string} */
const inspect = (value, options) => require('./inspect.js').inspect(value, options);

/** @type {(value: number | bigint, options: any) => string} */
const numeral = (value, options) => require('./inspect/text.js').numeral(value, options?.numericSeparator);

/** @type {Set<unknown>} */
const STANDARD_FORMS = new Set([undefined, Date.prototype[Symbol.toPrimitive], Symbol.prototype[Symbol.toPrimitive]]);
for (const type of [Array, BigInt, Boolean, Date, Error, Number, Object, RegExp, String, Symbol]) {
  STANDARD_FORMS.add(type.prototype.toString);
}

/**
 * Whether a script, and not the language, said how `value` becomes a string.
 * @param {any} value
 * @returns {boolean}
 */
function hasOwnStringForm(value) {
  if (classOf(value) === 'Proxy') return hasOwnStringForm(proxyDetails(value)?.[0] ?? {});
  return !STANDARD_FORMS.has(value.toString) || !STANDARD_FORMS.has(value[Symbol.toPrimitive]);
}

/** @type {(convert: (value: any) => number) => (value: any, options: any) => string} */
const numeric = (convert) => (value, options) =>
  numeral(typeof value === 'bigint' ? value : typeof value === 'symbol' ? NaN : convert(value), options);

/** @type {Record<string, (value: any, options: any) => string>} */
const SPECIFIERS = {
  c: () => '',
  d: numeric(Number),
  f: (value, options) => numeral(typeof value === 'symbol' ? NaN : parseFloat(value), options),
  i: numeric((value) => parseInt(value)),
  j(value) {
    try {
      return String(JSON.stringify(value));
    } catch (error) {
      if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
      throw error;
    }
  },
  O: inspect,
  o: (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  s(value, options) {
    if (typeof value === 'number' || typeof value === 'bigint') return numeral(value, options);
    if (typeof value !== 'object' || value === null || hasOwnStringForm(value)) return String(value);
    return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
  },
};

/** @type {(options: object | undefined, ...values: unknown[]) => string} */
function formatWithOptions(options, ...values) {
  const show = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : inspect(value, options));
  const [template] = values;
  if (typeof template !== 'string' || values.length === 1 || !template.includes('%')) return values.map(show).join(' ');
  let used = 1;
  const text = template.replace(/%([%cdfijOos])/g, (whole, letter) => {
    if (letter === '%') return '%';
    return used < values.length ? SPECIFIERS[letter](values[used++], options) : whole;
  });
  return [text, ...values.slice(used).map(show)].join(' ');
}

/** @type {(...values: unknown[]) => string} */
const format = (...values) => formatWithOptions(undefined, ...values);

module.exports = { format, formatWithOptions };
