'use strict';
// Node's `util`. Most scripts want only `promisify` or `inherits`, so the rest loads on first use.

const { nextTick } = require('native:node');
const { coded, refuse } = require('./errors.js');
const { validateFunction, validateInteger, validateObject, validateOneOf, validateString } = require('./validators.js');

const process = () => require('../../process/js/process.js');
const promisified = Symbol.for('nodejs.util.promisify.custom');

/** @param {any} original */
function promisify(original) {
  validateFunction(original, 'original');
  const custom = original[promisified];
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return Object.defineProperty(custom, promisified, { value: custom, configurable: true });
  }
  /** @type {(this: unknown, ...args: unknown[]) => Promise<unknown>} */
  function wrapper(...args) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, value: unknown) => void} */
      const callback = (error, value) => (error ? reject(error) : resolve(value));
      original.call(this, ...args, callback);
    });
  }
  Object.setPrototypeOf(wrapper, Object.getPrototypeOf(original));
  Object.defineProperty(wrapper, promisified, { value: wrapper, configurable: true });
  return Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = promisified;

/** @param {unknown} reason */
const falsyRejection = (reason) =>
  Object.assign(coded(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
    reason,
  });

/** @param {(...args: unknown[]) => Promise<unknown>} original */
function callbackify(original) {
  validateFunction(original, 'original');
  /** @type {(this: unknown, ...args: any[]) => void} */
  function wrapper(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    original.apply(this, args).then(
      (value) => nextTick(callback, null, value),
      (reason) => nextTick(callback, reason || falsyRejection(reason)),
    );
  }
  return Object.defineProperties(wrapper, {
    ...Object.getOwnPropertyDescriptors(original),
    length: { value: original.length + 1, configurable: true },
    name: { value: `${original.name}Callbackified`, configurable: true },
  });
}

/** @type {(child: Function, parent: Function) => void} */
function inherits(child, parent) {
  if (child == null) validateFunction(child, 'ctor');
  if (parent == null) validateFunction(parent, 'superCtor');
  if (parent.prototype === undefined) validateObject(undefined, 'superCtor.prototype');
  Object.defineProperty(child, 'super_', { value: parent, writable: true, configurable: true });
  Object.setPrototypeOf(child.prototype, parent.prototype);
}

/** The codes and functions whose deprecation has been announced. */
const announced = new Set();

/** @type {(original: Function, message: string, code?: string) => Function} */
function deprecate(original, message, code) {
  if (code !== undefined) validateString(code, 'code');
  let isAnnounced = false;
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  function deprecated(...args) {
    if (!isAnnounced && !announced.has(code)) process().emitWarning(message, 'DeprecationWarning', code);
    isAnnounced = true;
    if (code !== undefined) announced.add(code);
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

/** @param {string} section */
function debuglog(section) {
  const patterns = (process().env.NODE_DEBUG ?? '').replace(/[^\w,*]/g, '\\$&').replaceAll('*', '.*');
  const enabled = patterns !== '' && new RegExp(`^(${patterns.replaceAll(',', '|')})$`, 'i').test(section);
  /** @param {unknown[]} values */
  function log(...values) {
    if (enabled) process().stderr.write(`${section.toUpperCase()} ${process().pid}: ${util.format(...values)}\n`);
  }
  return Object.assign(log, { enabled });
}

/** @param {{ isTTY?: boolean }} stream */
function showsColor(stream) {
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, TERM } = process().env;
  if (FORCE_COLOR !== undefined) return ['', '1', '2', '3', 'true'].includes(FORCE_COLOR);
  return Boolean(stream.isTTY) && !NO_COLOR && !NODE_DISABLE_COLORS && TERM !== 'dumb';
}

/** @type {(format: string | string[], text: string, options?: any) => string} */
function styleText(format, text, { validateStream = true, stream = process().stdout } = {}) {
  validateString(text, 'text');
  const colors = require('../../../web/js/inspect/colors.js');
  const styles = [format].flat().filter((name) => name !== 'none');
  for (const name of styles) validateOneOf(name, 'format', Object.getOwnPropertyNames(colors));
  if (validateStream && !showsColor(stream)) return text;
  return styles.reduceRight((inner, name) => {
    const [on, off] = colors[name].map((code) => `\x1b[${code}m`);
    // A nested style of the same kind switches this one off as it ends.
    const resume = name === 'bold' || name === 'dim' ? off + on : on;
    return on + inner.replaceAll(off, (_, at) => (at + off.length < inner.length ? resume : off)) + off;
  }, text);
}

/** @param {number} number */
function getSystemErrorName(number) {
  validateInteger(number, 'err', undefined, -1);
  const { errno } = require('./os-constants.js');
  return Object.keys(errno).find((name) => errno[name] === -number) ?? `Unknown system error ${number}`;
}

/** @type {Record<string, any>} */
const util = {
  _extend: Object.assign,
  aborted: (/** @type {unknown} */ signal, /** @type {unknown} */ resource) =>
    require('./events-helpers.js').aborted(signal, resource),
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  getSystemErrorName,
  inherits,
  isArray: Array.isArray,
  promisify,
  styleText,
  toUSVString: (/** @type {unknown} */ value) => `${value}`.toWellFormed(),
};

require('./lazy.js').defineLazily(util, {
  TextDecoder: () => require('../../../web/js/encoding.js').TextDecoder,
  TextEncoder: () => require('../../../web/js/encoding.js').TextEncoder,
  format: () => require('../../../web/js/format.js').format,
  formatWithOptions: () => require('../../../web/js/format.js').formatWithOptions,
  getCallSites: () => require('./util/call-sites.js').getCallSites,
  inspect: () => require('../../../web/js/inspect.js').inspect,
  isDeepStrictEqual: () => require('./util/deep-equal.js').isDeepStrictEqual,
  stripVTControlCharacters: () => require('../../../web/js/inspect/text.js').withoutTerminalCodes,
  types: () => require('../../../web/js/types.js'),
});
refuse(util, 'util', 'MIMEType debounce diff getSystemErrorMap parseArgs parseEnv throttle'.split(' '));

module.exports = util;
