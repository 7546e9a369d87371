'use strict';
// The operations that read and write a file's bytes.

const native = require('native:fs');
const { version } = require('native:node');
const { validateArray, validateInteger } = require('../../../js/lib/validators.js');
const { buffers, byteLength, bytesOf, encoded, isUtf8, toData } = require('../bytes.js');
const check = require('./arguments.js');
const { awaited, failing } = require('./steps.js');

/** @import { Data } from 'native:fs' */
/** @import { Steps } from './steps.js' */
/** @typedef {'sync' | 'callback' | 'promise'} Form */

/** The most that one step of a whole-file operation moves. */
const CHUNK = version === 10 ? { callback: 8192, promise: 16384 } : { callback: 524288, promise: 524288 };
const CHUNK_OF_UNKNOWN_SIZE = 65536;
const OWN_POSITION = -1;

/** @type {(signal: any) => Steps} */
function* stopIfAborted(signal) {
  if (signal?.aborted) yield [failing, require('../../../js/lib/events-helpers.js').abortError(signal)];
}

/** @type {(path: unknown, flags?: unknown, mode?: unknown) => Steps} */
function* open(path, flags, mode) {
  const step = /** @type {const} */ ([check.toPath(path), check.toFlags(flags ?? 'r'), check.toMode(mode ?? 0o666)]);
  const standard = check.standardDescriptor(path);
  if (standard < 0) return yield [native.open, ...step];
  yield [native.stat, standard, true];
  return standard;
}

/**
 * Runs `use` on a file that is open already, or is opened and closed for it.
 * @type {(target: unknown, flags: unknown, mode: unknown, use: (fd: number) => Steps) => Steps}
 */
function* withFile(target, flags, mode, use) {
  if (typeof target === 'number') return yield* use(target);
  const fd = yield* open(target, flags, mode);
  try {
    return yield* use(fd);
  } finally {
    yield [native.close, fd];
  }
}

/**
 * @param {number} fd
 * @param {number} size 0 if it is not known.
 * @param {'callback' | 'promise'} form
 * @param {Record<string, any>} options
 * @returns {Steps}
 */
function* readChunks(fd, size, form, { encoding, signal }) {
  const chunks = [];
  const readsToTheEnd = size === 0 || (version === 10 && form === 'promise');
  for (let left = readsToTheEnd ? Infinity : size; left > 0;) {
    yield* stopIfAborted(signal);
    const chunk = yield [native.read, fd, Math.min(left, CHUNK[form], size ? Infinity : CHUNK_OF_UNKNOWN_SIZE), -1];
    chunks.push(chunk);
    left = chunk.length === 0 ? 0 : left - chunk.length;
  }
  return encoded(buffers().concat(chunks), encoding);
}

/**
 * Goes on where `native.readFile` found more than one read's worth.
 * @type {(opened: number[], form: 'callback' | 'promise', options: Record<string, any>) => Steps}
 */
function* readRest([fd, size], form, options) {
  try {
    return yield* readChunks(fd, size, form, options);
  } finally {
    yield [native.close, fd];
  }
}

/** @type {(form: Form, file: unknown, given?: unknown) => Steps} */
function* readFile(form, file, given) {
  const options = check.toOptions(given);
  const [target, flags] = [check.toTarget(file), check.toFlags(options.flag ?? 'r')];
  if (form !== 'sync') yield* stopIfAborted(options.signal);
  if (form !== 'sync' && (version === 10 || typeof target === 'number')) {
    return yield* withFile(target, flags, undefined, function* (fd) {
      const stats = require('./stats.js').toStats(yield [native.stat, fd, true]);
      return yield* readChunks(fd, stats.isFile() ? stats.size : 0, form, options);
    });
  }
  const asText = isUtf8(options.encoding);
  const result = yield [native.readFile, target, flags, asText];
  if (form !== 'sync' && Array.isArray(result)) return yield* readRest(result, form, options);
  if (form !== 'sync') yield* stopIfAborted(options.signal);
  return asText ? result : encoded(result, options.encoding);
}

/** @type {(fd: number, form: Form, data: string | Uint8Array, signal: unknown) => Steps} */
function* writeChunks(fd, form, data, signal) {
  if (form !== 'promise') return yield [native.write, fd, data, OWN_POSITION];
  const bytes = typeof data === 'string' ? buffers().from(data) : data;
  for (let start = 0; start < bytes.length; start += CHUNK.promise) {
    yield* stopIfAborted(signal);
    yield [native.write, fd, bytes.subarray(start, start + CHUNK.promise), OWN_POSITION];
  }
}

/** @type {(fd: number, source: any, options: Record<string, any>) => Steps} */
function* writeEach(fd, source, { encoding, signal }) {
  const iterator = (source[Symbol.asyncIterator] ?? source[Symbol.iterator]).call(source);
  for (let next; !(next = yield [awaited, iterator.next()]).done;) {
    try {
      yield* writeChunks(fd, 'promise', toData(next.value, encoding, 'data'), signal);
    } catch (error) {
      yield [awaited, iterator.return?.()];
      throw error;
    }
  }
}

/** @type {(value: any) => boolean} */
const isSequence = (value) =>
  typeof value === 'object' &&
  !ArrayBuffer.isView(value) &&
  !!(value?.[Symbol.asyncIterator] ?? value?.[Symbol.iterator]);

/**
 * Takes the steps of a write. Until they end, it is listed as unfinished.
 * @type {(form: Form, target: unknown, data: Data | undefined, steps: Steps, isOneJob?: boolean) => Steps}
 */
function* listed(form, target, data, steps, isOneJob = true) {
  if (form === 'sync') return yield* steps;
  const { beginWrite, countBytes, endWrite } = require('../unfinished.js');
  beginWrite(steps, () => {
    const amount = data === undefined ? '' : ` of ${countBytes(byteLength(data))}`;
    const write = `a write${amount} to ${typeof target === 'number' ? `file descriptor ${target}` : target}`;
    // The pool finishes the jobs that it has been given.
    return isOneJob ? `the callback of ${write}` : write;
  });
  try {
    return yield* steps;
  } finally {
    endWrite(steps);
  }
}

/** @type {(usualFlag: string) => (form: Form, file: unknown, value: any, given?: unknown) => Steps} */
const wholeFileWriter = (usualFlag) =>
  function* (form, file, value, given) {
    const options = check.toOptions(given);
    if (version === 10 && !ArrayBuffer.isView(value)) value = String(value);
    const data = form === 'promise' && isSequence(value) ? undefined : toData(value, options.encoding, 'data');
    const target = check.toTarget(file);
    const [flags, mode] = [check.toFlags(options.flag || usualFlag), check.toMode(options.mode ?? 0o666)];
    const isOneChunk = data !== undefined && (form !== 'promise' || byteLength(data) <= CHUNK.promise);
    const isOneJob = isOneChunk && version !== 10 && typeof target !== 'number' && !options.flush && !options.signal;
    /** @returns {Steps} */
    function* steps() {
      if (form !== 'sync') yield* stopIfAborted(options.signal);
      if (isOneJob) return yield [native.writeFile, target, data, flags, mode];
      yield* withFile(target, flags, mode, function* (fd) {
        if (form !== 'sync') yield* stopIfAborted(options.signal);
        yield* data === undefined ? writeEach(fd, value, options) : writeChunks(fd, form, data, options.signal);
        if (form === 'callback') yield* stopIfAborted(options.signal);
        if (options.flush) yield [native.sync, fd];
      });
    }
    yield* listed(form, target, data, steps(), isOneJob);
  };

/** @type {(position: unknown) => number} */
function toPosition(position) {
  const number = typeof position === 'bigint' ? Number(position) : (position ?? OWN_POSITION);
  validateInteger(number, 'position', OWN_POSITION);
  return /** @type {number} */ (number);
}

/**
 * The part of `buffer` that a call names, in arguments of their own or in an object.
 * @type {(buffer: ArrayBufferView, offset: any, length: any, position: any) => [Uint8Array, unknown]}
 */
function partOf(buffer, offset, length, position) {
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  check.validateWithin((offset ??= 0), 'offset', buffer.byteLength);
  check.validateWithin((length ??= buffer.byteLength - offset), 'length', buffer.byteLength - offset);
  return [bytesOf(buffer, offset, length), position];
}

/** @type {(fd: unknown, buffer?: any, offset?: unknown, length?: unknown, position?: unknown) => Steps} */
function* read(fd, buffer, offset, length, position) {
  check.toDescriptor(fd);
  if (offset === undefined && typeof (buffer ?? {}) === 'object' && !ArrayBuffer.isView(buffer)) {
    [buffer, offset] = [buffer?.buffer ?? buffers().alloc(16384), buffer];
  }
  check.validateView(buffer);
  const [part, place] = partOf(buffer, offset, length, position);
  const bytesRead = part.length === 0 ? 0 : yield [native.read, fd, part, toPosition(place)];
  return { __proto__: null, bytesRead, buffer };
}

/** @type {(fd: unknown, views: any, position?: unknown) => Steps} */
function* readv(fd, views, position) {
  const parts = partsOf(views);
  const bytesRead = yield [native.read, check.toDescriptor(fd), parts, toPosition(position)];
  return { __proto__: null, bytesRead, buffers: views };
}

/** @type {(views: any) => Uint8Array[]} */
function partsOf(views) {
  validateArray(views, 'buffers');
  return views.map((/** @type {any} */ view) => (check.validateView(view), bytesOf(view)));
}

/** @type {(fd: unknown, data: Data, position: unknown) => Steps} */
function* writeAt(fd, data, position) {
  return yield [native.write, check.toDescriptor(fd), data, Number.isInteger(position) ? position : OWN_POSITION];
}

/**
 * A string is followed by its position and its encoding.
 * @type {(form: Form, fd: unknown, buffer: any, offset?: unknown, length?: unknown, position?: unknown) => Steps}
 */
function* write(form, fd, buffer, offset, length, position) {
  if (typeof buffer !== 'string') check.validateView(buffer, 'string');
  const [data, place] =
    typeof buffer === 'string' ? [toData(buffer, length, 'buffer'), offset] : partOf(buffer, offset, length, position);
  const isSkipped = form === 'promise' && buffer.byteLength === 0;
  const bytesWritten = isSkipped ? 0 : yield* listed(form, fd, data, writeAt(fd, data, place));
  return { __proto__: null, bytesWritten, buffer };
}

/** @type {(form: Form, fd: unknown, views: unknown, position?: unknown) => Steps} */
function* writev(form, fd, views, position) {
  check.toDescriptor(fd);
  const parts = partsOf(views);
  const bytesWritten = parts.length === 0 ? 0 : yield* listed(form, fd, parts, writeAt(fd, parts, position));
  return { __proto__: null, bytesWritten, buffers: views };
}

/** @type {(fd: unknown, length?: any) => Steps} */
function* ftruncate(fd, length = 0) {
  validateInteger(length, 'len');
  yield [native.truncate, check.toDescriptor(fd), Math.max(length, 0)];
}

/** @type {(path: unknown, length?: unknown) => Steps} */
function* truncate(path, length = 0) {
  validateInteger(length, 'len');
  yield* withFile(check.toPath(path), 'r+', undefined, (fd) => ftruncate(fd, length));
}

module.exports = {
  appendFile: wholeFileWriter('a'),
  ftruncate,
  open,
  read,
  readFile,
  readRest,
  readv,
  truncate,
  write,
  writeFile: wholeFileWriter('w'),
  writev,
};
