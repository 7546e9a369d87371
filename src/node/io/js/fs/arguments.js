'use strict';
// Checks the arguments of `fs` as Node does, and puts them in the form that Rust takes.

const { constants } = require('native:fs');
const { validateAbortSignal, validateInteger } = require('../../../js/lib/validators.js');
const { buffers, isUtf8 } = require('../bytes.js');

const errors = () => require('../../../js/lib/errors.js');

const MOST_INT32 = 2 ** 31 - 1;
const MOST_UINT32 = 2 ** 32 - 1;

/**
 * @param {any} path
 * @returns {import('native:fs').Path}
 */
function toPath(path, name = 'path') {
  if (path?.href && path.protocol) path = require('../../../js/lib/url.js').fileURLToPath(path);
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    throw errors().ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'URL'], path);
  }
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
    throw errors().ERR_INVALID_ARG_VALUE(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/** @type {(path: unknown, name?: string) => string} */
function toPathText(path, name) {
  const checked = toPath(path, name);
  return typeof checked === 'string' ? checked : buffers().from(checked).toString();
}

/** @type {(fd: any) => number} */
function toDescriptor(fd) {
  validateInteger(fd, 'fd', 0, MOST_INT32);
  return fd;
}

/**
 * The number of a standard stream that is named by its path, or -1. The run's own streams may not be the process's.
 * @param {any} path
 */
const standardDescriptor = (path) => ['/dev/stdin', '/dev/stdout', '/dev/stderr'].indexOf(path);

/**
 * A path, or the number of an open file.
 * @param {any} file
 */
function toTarget(file) {
  if (typeof file === 'number') return toDescriptor(file);
  return standardDescriptor(file) < 0 ? toPath(file) : standardDescriptor(file);
}

/** @type {(flags: any) => number} */
function toFlags(flags) {
  if (typeof flags === 'number') {
    validateInteger(flags, 'flags', -MOST_INT32 - 1, MOST_INT32);
    return flags;
  }
  if (typeof flags !== 'string' || !/^(rs?|sr|wx?|xw|a[xs]?|[xs]a)\+?$/.test(flags)) {
    throw errors().ERR_INVALID_ARG_VALUE('flags', flags);
  }
  const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;
  /** @type {Record<string, number>} */
  const letters = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL, s: O_SYNC };
  const access = flags.includes('+') ? O_RDWR : flags.includes('r') ? O_RDONLY : O_WRONLY;
  return [...flags].reduce((bits, letter) => bits | (letters[letter] ?? 0), access);
}

/** @type {(mode: any) => number} */
function toMode(mode) {
  if (typeof mode === 'string') {
    if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
    throw errors().ERR_INVALID_ARG_VALUE('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
  }
  validateInteger(mode, 'mode', 0, MOST_UINT32);
  return mode;
}

/** @type {(id: any, name: string) => number} */
function toOwner(id, name) {
  validateInteger(id, name, -1, MOST_UINT32);
  return id;
}

/** @type {(time: any, name: string) => number} */
function toSeconds(time, name) {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === 'string' && Number.isFinite(+time)) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  throw errors().ERR_INVALID_ARG_TYPE(name, ['Date', 'Time in seconds'], time);
}

/**
 * Options that may be given as just an encoding.
 * @type {(options: any) => Record<string, any>}
 */
function toOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return {};
  if (typeof options === 'string') options = { encoding: options };
  if (typeof options !== 'object') throw errors().ERR_INVALID_ARG_TYPE('options', ['string', 'Object'], options);
  const { encoding, signal } = options;
  if (encoding && !isUtf8(encoding) && encoding !== 'buffer' && !buffers().isEncoding(encoding)) {
    throw errors().ERR_INVALID_ARG_VALUE('encoding', encoding, 'is invalid encoding');
  }
  validateAbortSignal(signal, 'options.signal');
  return options;
}

/** @type {(buffer: unknown, ...others: string[]) => void} */
function validateView(buffer, ...others) {
  if (ArrayBuffer.isView(buffer)) return;
  throw errors().ERR_INVALID_ARG_TYPE('buffer', [...others, 'Buffer', 'TypedArray', 'DataView'], buffer);
}

/** @type {(value: any, name: string, most: number) => void} */
function validateWithin(value, name, most) {
  validateInteger(value, name, 0);
  if (value > most) throw errors().ERR_OUT_OF_RANGE(name, `<= ${most}`, value);
}

module.exports = {
  standardDescriptor,
  toDescriptor,
  toFlags,
  toMode,
  toOptions,
  toOwner,
  toPath,
  toPathText,
  toSeconds,
  toTarget,
  validateView,
  validateWithin,
};
