'use strict';
// `net.Socket`: a duplex stream over a connection.

const { clearTimeout, nextTick, setTimeout } = require('native:node');
const native = require('native:sockets');
const { extend, isNode10 } = require('../../../js/lib/stream/base.js');
const { Duplex } = require('../../../js/lib/stream/duplex.js');
const { validateFunction, validateNumber } = require('../../../js/lib/validators.js');
const { buffers, byteLength, toData } = require('../bytes.js');
const { socketError } = require('../errors.js');
const { endWrite, listingBuffered } = require('../unfinished.js');
const { toOptions } = require('./arguments.js');
const { Handle } = require('./handle.js');

/** @import { Data } from 'native:fs' */
/** @typedef {(error?: any) => void} Callback */

const Buffer = buffers();
const errors = () => require('../../../js/lib/errors.js');

/** @param {any} socket */
const nameOf = (socket) => (socket.remotePort ? `${socket.remoteAddress}:${socket.remotePort}` : 'a socket');
const writeInOrder = listingBuffered(Duplex.prototype.write, nameOf, true);

/** @type {any} */
const Socket = /** @this {any} */ function (/** @type {any} */ options = {}) {
  if (!(this instanceof Socket)) return new Socket(options);
  if (typeof options === 'number' || options?.fd !== undefined) throw errors().unsupported('A net.Socket on an fd');
  if (options?.onread) throw errors().unsupported('The onread option of net.Socket');
  this.connecting = false;
  this._handle = this._timer = this._server = this.server = null;
  /** The result of a write that went to Rust before the stream knew that it had to wait. */
  this._earlyWrite = undefined;
  this._bytesDispatched = this.bytesRead = 0;
  this._options = { noDelay: options?.noDelay, keepAlive: options?.keepAlive, delay: options?.keepAliveInitialDelay };
  const allowHalfOpen = Boolean(options?.allowHalfOpen);
  Duplex.call(this, { ...options, allowHalfOpen, emitClose: false, autoDestroy: !isNode10, decodeStrings: false });
  this.on('end', onEnd);
  return this;
};

/** @this {any} */
function onEnd() {
  if (!this.allowHalfOpen) this.write = writeAfterEnd;
  if (!isNode10) return;
  // Node 10's streams neither end nor destroy themselves. With nothing left to write, it does not even shut down.
  if (!this.allowHalfOpen) this.end();
  if (!this.writable && this.writableLength === 0) this.destroy();
}

/** @type {(this: any, chunk: unknown, encoding?: unknown, callback?: unknown) => unknown} */
function writeAfterEnd(chunk, encoding, callback) {
  if (!isNode10 && !this.writableEnded) return writeInOrder.call(this, chunk, encoding, callback);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const done = [encoding, callback].find((argument) => typeof argument === 'function');
  if (isNode10) this.emit('error', error);
  if (done) nextTick(/** @type {Function} */ (done), error);
  if (!isNode10) this.destroy(error);
  return false;
}

/** @type {(socket: any, data: Data, callback: Callback) => void} */
function sendOnceConnected(socket, data, callback) {
  const refuse = () =>
    callback(
      errors().coded(
        Error,
        'ERR_SOCKET_CLOSED_BEFORE_CONNECTION',
        'Socket closed before the connection was established',
      ),
    );
  socket.once('connect', () => {
    socket.removeListener('close', refuse);
    send(socket, data, callback);
  });
  if (!isNode10) socket.once('close', refuse);
}

/** @type {(socket: any, data: Data, callback: Callback) => void} */
function send(socket, data, callback) {
  if (socket.connecting) return sendOnceConnected(socket, data, callback);
  const handle = socket._handle;
  const result = socket._earlyWrite ?? (handle && native.write(handle.id, data));
  socket._earlyWrite = undefined;
  socket._timer?.refresh();
  if (typeof result === 'number') {
    socket._bytesDispatched += Math.abs(result);
    if (result < 0) handle.onWritten = require('native:async_context').carry(callback);
    else callback();
    return;
  }
  const error = result ? socketError(result, 'write') : errors().coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed');
  if (handle) handle.failWrite(error, callback);
  else callback(error);
}

/** @type {(this: any, chunk: unknown, encoding: string, callback: Callback) => void} */
function _write(chunk, encoding, callback) {
  send(this, toData(chunk, encoding, 'chunk'), callback);
}

/** @type {(socket: any, isRemote: boolean) => Partial<import('native:sockets').Address>} */
function addressOf(socket, isRemote) {
  if (isRemote && (socket._peername || socket.connecting)) return socket._peername ?? {};
  const address = socket._handle && native.addressOf(socket._handle.id, isRemote);
  if (isRemote) socket._peername = address;
  return address ?? {};
}

extend(Socket, Duplex, {
  /**
   * Takes over a socket that is open in Rust.
   * @param {number} id
   */
  _attach(id) {
    this._handle = new Handle(id, this);
    if (this._options.isUnreferenced) native.setRef(id, false);
  },

  _applyOptions() {
    const { noDelay, keepAlive, delay } = this._options;
    if (!this._handle || this.connecting) return;
    if (noDelay !== undefined) native.setNoDelay(this._handle.id, Boolean(noDelay));
    if (keepAlive !== undefined)
      native.setKeepAlive(this._handle.id, Boolean(keepAlive), Math.max((delay / 1000) | 0, 0));
  },

  /** @param {any[]} args */
  connect(...args) {
    const [options, listener] = toOptions(args);
    const start = require('./connect.js').planConnection(options);
    if (this.destroyed) this._undestroy();
    if (this.write === writeAfterEnd) delete this.write;
    if (!this._handle) this._attach(native.create(Boolean(options.path)));
    if (listener) this.once('connect', listener);
    this._peername = undefined;
    this._timer?.refresh();
    this.connecting = true;
    start(this);
    return this;
  },

  /** @type {(chunk: any, encoding?: unknown, callback?: unknown) => unknown} */
  write(chunk, encoding, callback) {
    const state = this._writableState;
    const handle = this._handle;
    const isPlain = encoding === undefined && callback === undefined && this._write === _write && !isNode10;
    const isIdle = state.length === 0 && state.corked === 0 && !state.ending && !state.needDrain && !state.writing;
    if (isPlain && isIdle && handle !== null && !this.connecting && state.life.errored === null) {
      // A write that ends at once and has no callback leaves the stream's state as it was, so it can skip the stream.
      if (chunk instanceof Buffer || (typeof chunk === 'string' && state.defaultEncoding === 'utf8')) {
        const result = native.write(handle.id, chunk);
        if (typeof result === 'number' && result >= 0) {
          this._bytesDispatched += result;
          this._timer?.refresh();
          return true;
        }
        this._earlyWrite = result;
      }
    }
    return writeInOrder.call(this, chunk, encoding, callback);
  },

  end: listingBuffered(Duplex.prototype.end, nameOf, true),
  _write,

  /** @type {(writes: any[], callback: Callback) => void} */
  _writev(writes, callback) {
    const parts = writes.map(({ chunk, encoding }) => toData(chunk, encoding, 'chunk'));
    send(this, parts, callback);
  },

  _read() {
    if (this.connecting || !this._handle) this.once('connect', () => this._read());
    else this._handle.setReading(true);
  },

  /** @param {Callback} callback */
  _final(callback) {
    if (isNode10 ? this.pending : this.connecting) return void this.once('connect', () => this._final(callback));
    if (!this._handle) return callback();
    this._handle.onShut = require('native:async_context').carry(callback);
    native.shutdown(this._handle.id);
  },

  /** @type {(error: unknown, callback: Callback) => void} */
  _destroy(error, callback) {
    const handle = this._handle;
    this.connecting = false;
    clearTimeout(this._timer);
    this._handle = this._timer = null;
    endWrite(this);
    if (handle) {
      handle.hadError = Boolean(error);
      native.close(handle.id, this._options.resets === true);
    }
    callback(error);
    if (!handle) nextTick(() => this.emit('close'));
    this._server?._release();
    this._server = null;
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  },

  resetAndDestroy() {
    if (!this._handle) return this.destroy(errors().coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
    this._options.resets = true;
    return this.connecting ? this.once('connect', () => this.destroy()) : this.destroy();
  },

  /** @type {(delay: number, listener?: Function) => any} */
  setTimeout(delay, listener) {
    if (this.destroyed) return this;
    validateNumber(delay, 'msecs');
    if (!(delay >= 0 && delay < Infinity))
      throw errors().ERR_OUT_OF_RANGE('msecs', 'a non-negative finite number', delay);
    if (listener !== undefined) validateFunction(listener, 'callback');
    this.timeout = delay;
    clearTimeout(this._timer);
    this._timer = delay === 0 ? null : setTimeout(() => this._onTimeout(), Math.min(delay, 2 ** 31 - 1)).unref();
    if (listener) this[delay === 0 ? 'removeListener' : 'once']('timeout', listener);
    return this;
  },

  _onTimeout() {
    // A long write that is still moving counts as activity.
    const queued = this._handle?.writeQueueSize ?? 0;
    const isMoving = queued > 0 && queued !== this._lastQueued;
    this._lastQueued = queued;
    if (isMoving) this._timer.refresh();
    else this.emit('timeout');
  },

  setNoDelay(isOn = true) {
    this._options.noDelay = isOn;
    this._applyOptions();
    return this;
  },

  setKeepAlive(isOn = false, delay = 0) {
    Object.assign(this._options, { keepAlive: isOn, delay });
    this._applyOptions();
    return this;
  },

  ref() {
    this._options.isUnreferenced = false;
    if (this._handle) native.setRef(this._handle.id, true);
    return this;
  },

  unref() {
    this._options.isUnreferenced = true;
    if (this._handle) native.setRef(this._handle.id, false);
    return this;
  },

  address() {
    return addressOf(this, false);
  },

  get pending() {
    return !this._handle || this.connecting;
  },

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },

  get bufferSize() {
    return this._handle ? this.writableLength : undefined;
  },

  get bytesWritten() {
    if (this.connecting) return this.writableLength;
    /** @type {(sum: number, write: { chunk: unknown, encoding: string }) => number} */
    const add = (sum, { chunk, encoding }) => sum + byteLength(toData(chunk, encoding, 'chunk'));
    return this.writableBuffer?.reduce(add, this._bytesDispatched);
  },
});

for (const side of ['local', 'remote']) {
  for (const part of /** @type {const} */ (['address', 'family', 'port'])) {
    Object.defineProperty(Socket.prototype, side + part[0].toUpperCase() + part.slice(1), {
      get() {
        return addressOf(this, side === 'remote')[part];
      },
      configurable: true,
    });
  }
}

module.exports = { Socket };
