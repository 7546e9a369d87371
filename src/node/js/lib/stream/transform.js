'use strict';
// A transform holds back a write's callback while its output waits to be read: that is its backpressure.

const { adoptMethods, extend, isNode10 } = require('./base.js');
const { Duplex } = require('./duplex.js');

/** @import { Callback } from './life.js' */

/** What the next `_read` lets go on. */
const held = Symbol('held');

/**
 * Calls `_flush` and ends the readable side.
 * @this {any}
 * @param {Callback} [callback]
 */
function final(callback) {
  /** @type {(error?: unknown, output?: unknown) => void} */
  const done = (error, output) => {
    if (!error) {
      if (output != null) this.push(output);
      this.push(null);
      callback?.();
    } else if (callback) {
      callback(error);
    } else {
      this._writableState.life.fail(error);
    }
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(done);
  else done();
}

/** @this {any} */
function flushUnlessFinalDid() {
  if (this._final !== final) final.call(this);
}

/** @type {any} */
const Transform = /** @this {any} */ function (/** @type {any} */ options) {
  if (!(this instanceof Transform)) return new Transform(options);
  // With no room for output, input must not pile up either.
  const isUnbuffered = options?.highWaterMark == null && options?.readableHighWaterMark === 0;
  Duplex.call(this, isUnbuffered ? { ...options, writableHighWaterMark: options.writableHighWaterMark || 0 } : options);
  this._readableState.sync = false;
  if (isNode10) this._readableState.needReadable = true;
  this[held] = null;
  adoptMethods(this, options, ['transform', 'flush']);
  this.on('prefinish', flushUnlessFinalDid);
  return this;
};

/** @type {(stream: any, chunk: unknown, encoding: string, callback: Callback) => void} */
function transformAtOnce(stream, chunk, encoding, callback) {
  const output = stream._readableState.backlog;
  const sizeBefore = output.size;
  stream._transform(chunk, encoding, (/** @type {unknown} */ error, /** @type {unknown} */ result) => {
    if (error) return callback(error);
    if (result != null) stream.push(result);
    if (output.isComplete) return require('native:node').nextTick(callback);
    const hasRoom = output.size === sizeBefore || output.size < output.capacity;
    if (hasRoom || stream._writableState.ended) return callback();
    stream[held] = callback;
    return undefined;
  });
}

/**
 * Node 10 holds back the chunk itself, until its output is wanted.
 * @type {(stream: any, chunk: unknown, encoding: string, callback: Callback) => void}
 */
function transformOnDemand(stream, chunk, encoding, callback) {
  const output = stream._readableState;
  const goOnIfWanted = () => (output.needReadable || output.length < output.highWaterMark) && stream._read();
  stream[held] = () =>
    stream._transform(chunk, encoding, (/** @type {unknown} */ error, /** @type {unknown} */ result) => {
      if (result != null) stream.push(result);
      callback(error);
      output.reading = false;
      goOnIfWanted();
    });
  if (output.reading) stream._read();
  else goOnIfWanted();
}

extend(Transform, Duplex, {
  _final: isNode10 ? undefined : final,
  _transform() {
    throw require('../errors.js').ERR_METHOD_NOT_IMPLEMENTED('_transform()');
  },
  /** @type {(chunk: unknown, encoding: string, callback: Callback) => void} */
  _write(chunk, encoding, callback) {
    (isNode10 ? transformOnDemand : transformAtOnce)(this, chunk, encoding, callback);
  },
  _read() {
    const goOn = this[held];
    this[held] = null;
    goOn?.();
  },
});

/** @type {any} */
const PassThrough = /** @this {any} */ function (/** @type {any} */ options) {
  return this instanceof PassThrough ? Transform.call(this, options) : new PassThrough(options);
};

extend(PassThrough, Transform, {
  /** @type {(chunk: unknown, encoding: string, callback: Function) => void} */
  _transform(chunk, _encoding, callback) {
    callback(null, chunk);
  },
});

module.exports = { PassThrough, Transform };
