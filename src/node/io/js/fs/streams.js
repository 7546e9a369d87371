'use strict';
// `fs.ReadStream` and `fs.WriteStream`.

const EventEmitter = require('../../../js/lib/events.js');
const { extend, isNode10, streamError } = require('../../../js/lib/stream/base.js');
const { Readable } = require('../../../js/lib/stream/readable.js');
const { Writable } = require('../../../js/lib/stream/writable.js');
const { validateInteger } = require('../../../js/lib/validators.js');
const { buffers } = require('../bytes.js');
const { endWrite, listingBuffered } = require('../unfinished.js');
const { toDescriptor, toOptions, toPath } = require('./arguments.js');

/** @typedef {(error?: any, ...results: any[]) => void} Callback */

const file = Symbol('file');

/** A stream's file, which may not be closed under a read or a write that is still in the pool. */
class StreamFile {
  #isBusy = false;
  /** @type {(() => void) | undefined} */
  #whenIdle;
  /** @type {Callback | undefined} Set while a replaced `open` is at work. */
  #onOpened;

  /**
   * @param {any} stream
   * @param {unknown} path
   * @param {Record<string, any>} options
   * @param {string} usualFlags
   */
  constructor(stream, path, options, usualFlags) {
    this.stream = stream;
    this.fs = options.fs ?? require('../fs.js');
    this.handle = typeof options.fd === 'object' ? options.fd : undefined;
    this.flushes = options.flush === true;
    stream.fd = options.fd == null ? null : toDescriptor(this.handle?.fd ?? options.fd);
    if (stream.fd === null) {
      Object.assign(stream, { path: toPath(path), flags: options.flags ?? usualFlags, mode: options.mode ?? 0o666 });
    }
    if (options.start !== undefined) validateInteger(options.start, 'start', 0);
    stream.start = stream.pos = options.start;
    stream.autoClose = options.autoClose ?? true;
  }

  /** @param {Callback} callback */
  open(callback) {
    const { stream } = this;
    if (stream.fd !== null) return callback();
    if (stream.open !== shared.open) return this.#awaitReplacedOpen(callback);
    this.fs.open(stream.path, stream.flags, stream.mode, (/** @type {unknown} */ error, /** @type {number} */ fd) => {
      if (error) return callback(error);
      stream.fd = fd;
      callback();
      stream.emit('open', fd);
      stream.emit('ready');
    });
  }

  /**
   * Older code, such as graceful-fs, replaces a stream's `open`, and tells of the outcome only by emitting an event.
   * @param {Callback} callback
   */
  #awaitReplacedOpen(callback) {
    this.#onOpened = callback;
    this.stream.open();
  }

  /**
   * Hears each event before the stream's listeners do. Returns whether they are to miss it: a failure to open reaches
   * them later, when it has destroyed the stream.
   * @type {(type: unknown, detail: unknown) => boolean}
   */
  withholds(type, detail) {
    const callback = this.#onOpened;
    if (!callback || (type !== 'open' && type !== 'error')) return false;
    this.#onOpened = undefined;
    callback(type === 'error' ? detail : undefined);
    return type === 'error';
  }

  /** Node 10 has no `_construct`: it opens at once, and a first read or write waits for that. */
  openEarly() {
    this.open((error) => {
      if (!error) return;
      this.stream.destroyed = true;
      this.stream.emit('error', error);
    });
  }

  /** @type {(method: 'read' | 'write' | 'writev', buffer: any, callback: Callback) => void} */
  transfer(method, buffer, callback) {
    const { stream } = this;
    if (stream.pending) return void stream.once('open', () => this.transfer(method, buffer, callback));
    /** @type {Callback} */
    const done = (error, count) => {
      this.#isBusy = false;
      if (!error && stream.pos !== undefined) stream.pos += count;
      const close = this.#whenIdle;
      callback(error, count);
      close?.();
    };
    this.#isBusy = true;
    if (method === 'writev') this.fs.writev(stream.fd, buffer, stream.pos, done);
    else this.fs[method](stream.fd, buffer, 0, buffer.length, stream.pos, done);
  }

  /** @type {(cause: unknown, callback: Callback) => void} */
  close(cause, callback) {
    if (this.#isBusy) return void (this.#whenIdle = () => this.close(cause, callback));
    const { fs, handle, stream } = this;
    if (isNode10 && stream.pending) return void stream.once('open', () => this.close(cause, callback));
    const { fd } = stream;
    /** @type {Callback} */
    const done = (error) => callback(error ?? cause);
    stream.fd = null;
    if (fd === null) done();
    else if (handle) handle.close().then(done, done);
    else if (this.flushes) fs.fsync(fd, (/** @type {unknown} */ error) => fs.close(fd, () => done(error)));
    else fs.close(fd, done);
  }
}

/** @type {(this: any, callback: Callback) => void} */
function construct(callback) {
  this[file].open(callback);
}

/** @type {ThisType<any> & Record<string, any>} */
const shared = {
  _construct: isNode10 ? undefined : construct,
  open() {},
  /** @type {(type: unknown, ...args: unknown[]) => boolean} */
  emit(type, ...args) {
    return this[file]?.withholds(type, args[0]) || EventEmitter.prototype.emit.call(this, type, ...args);
  },
  /** @type {(error: unknown, callback: Callback) => void} */
  _destroy(error, callback) {
    endWrite(this);
    this[file].close(error, callback);
  },
  get pending() {
    return this.fd === null;
  },
};

/** @type {(type: Function, parent: Function, members: ThisType<any> & Record<string, any>) => any} */
const extendShared = (type, parent, members) =>
  extend(type, parent, Object.defineProperties(members, Object.getOwnPropertyDescriptors(shared)));

/**
 * Inherited options count too.
 * @param {unknown} given
 */
function allOptions(given) {
  const options = toOptions(given);
  /** @type {Record<string, any>} */
  const all = {};
  for (const name in options) all[name] = options[name];
  return all;
}

/** @type {(stream: any, callback?: Callback) => void} */
function whenClosed(stream, callback) {
  if (typeof callback !== 'function') return;
  if (stream.closed) require('native:node').nextTick(callback);
  else stream.once('close', callback);
}

/** @type {any} */
const ReadStream = /** @this {any} */ function (/** @type {unknown} */ path, /** @type {unknown} */ given) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, given);
  const options = allOptions(given);
  this[file] = new StreamFile(this, path, options, 'r');
  this.end = options.end ?? Infinity;
  if (this.end !== Infinity) validateInteger(this.end, 'end', 0);
  if (this.start > this.end) {
    throw require('../../../js/lib/errors.js').ERR_OUT_OF_RANGE('start', `<= "end" (here: ${this.end})`, this.start);
  }
  this.bytesRead = 0;
  Readable.call(this, { ...options, highWaterMark: options.highWaterMark ?? 65536, autoDestroy: this.autoClose });
  if (isNode10) this[file].openEarly();
  return this;
};

extendShared(ReadStream, Readable, {
  /** @param {number} size */
  _read(size) {
    size = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) return void this.push(null);
    if (this.destroyed) return;
    const buffer = buffers().allocUnsafe(size);
    this[file].transfer('read', buffer, (/** @type {unknown} */ error, /** @type {number} */ count) => {
      if (this.destroyed) return;
      if (error) return this._readableState.life.fail(error);
      this.bytesRead += count;
      // A short read is copied, so that it does not keep the whole buffer alive.
      this.push(count === 0 ? null : count < size ? buffers().from(buffer.subarray(0, count)) : buffer);
    });
  },
  /** @param {Callback} [callback] */
  close(callback) {
    whenClosed(this, callback);
    this.destroy();
  },
});

/** @type {any} */
const WriteStream = /** @this {any} */ function (/** @type {unknown} */ path, /** @type {unknown} */ given) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, given);
  const options = allOptions(given);
  this[file] = new StreamFile(this, path, options, 'w');
  this.bytesWritten = 0;
  Writable.call(this, { ...options, decodeStrings: true, autoDestroy: this.autoClose });
  if (isNode10) this[file].openEarly();
  if (options.encoding) this.setDefaultEncoding(options.encoding);
  return this;
};

/** @param {any} stream */
const nameOf = (stream) => String(stream.path ?? `file descriptor ${stream.fd}`);

/** @type {(stream: any, callback: Callback) => Callback} */
const afterWrite = (stream, callback) => (error, count) => {
  if (!error) stream.bytesWritten += count;
  callback(error ?? (stream.destroyed && !isNode10 ? streamError('ERR_STREAM_DESTROYED', 'write') : undefined));
};

extendShared(WriteStream, Writable, {
  write: listingBuffered(Writable.prototype.write, nameOf),
  end: listingBuffered(Writable.prototype.end, nameOf),
  /** @type {(chunk: Uint8Array, encoding: string, callback: Callback) => void} */
  _write(chunk, _encoding, callback) {
    this[file].transfer('write', chunk, afterWrite(this, callback));
  },
  /** @type {(writes: any[], callback: Callback) => void} */
  _writev(writes, callback) {
    const chunks = writes.map(({ chunk }) => chunk);
    // The `fs` option need not have both methods.
    if (this[file].fs.writev) this[file].transfer('writev', chunks, afterWrite(this, callback));
    else this._write(buffers().concat(chunks), 'buffer', callback);
  },
  /** @param {Callback} [callback] */
  close(callback) {
    whenClosed(this, callback);
    if (!this.autoClose) this.on('finish', () => this.destroy());
    this.end();
  },
  destroySoon() {
    this.end();
  },
});

module.exports = { ReadStream, WriteStream };
