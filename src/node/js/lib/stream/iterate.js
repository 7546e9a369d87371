'use strict';
// From a stream to an async iterator, and back. Each `await` here is a microtask that Node spends too.

const { nextTick } = require('native:node');
const { ERR_INVALID_ARG_TYPE } = require('../errors.js');
const { AsyncIteratorPrototype } = require('../events-helpers.js');
const { Fifo } = require('../../../../web/js/fifo.js');
const { streamError } = require('./base.js');
const { destroy } = require('./abort.js');
const { finished } = require('./finished.js');
const { Readable } = require('./readable.js');

/** @typedef {(request: PromiseWithResolvers<IteratorResult<unknown>>) => void} Step */

/** Not a generator, whose `yield` would spend a microtask on each chunk that Node does not. */
class Chunks {
  #stream;
  #destroysOnReturn;
  /** Calls that wait for the one before them to be answered. */
  #turns = new Fifo();
  /** @type {(() => void) | undefined} */
  #wake;
  /** @type {(() => void) | undefined} Set at the first `next`, since an unused iterator leaves the stream alone. */
  #stopWatching;
  /** @type {{ error: unknown } | undefined} */
  #outcome;
  #isDone = false;

  /**
   * @param {any} stream
   * @param {{ destroyOnReturn?: boolean }} [options]
   */
  constructor(stream, options) {
    this.#stream = stream;
    this.#destroysOnReturn = options?.destroyOnReturn !== false;
  }

  next() {
    return this.#inTurn((request) => this.#read(request));
  }

  /** @param {unknown} value */
  return(value) {
    return this.#inTurn(({ resolve }) => {
      this.#close();
      resolve({ value, done: true });
    });
  }

  /** @param {unknown} error */
  throw(error) {
    return this.#inTurn(({ reject }) => {
      this.#outcome = { error };
      this.#close();
      reject(error);
    });
  }

  /** @param {Step} step */
  #inTurn(step) {
    /** @type {Parameters<Step>[0]} */
    const request = Promise.withResolvers();
    if (this.#wake || this.#turns.length > 0) this.#turns.push(() => step(request));
    else step(request);
    return request.promise;
  }

  /** @type {Step} */
  #read(request) {
    const stream = this.#stream;
    if (this.#isDone) return request.resolve({ value: undefined, done: true });
    this.#stopWatching ??= this.#watch();
    const chunk = stream.destroyed ? null : stream.read();
    if (typeof chunk?.then === 'function') {
      return request.resolve(chunk.then((/** @type {unknown} */ value) => ({ value, done: false })));
    }
    if (chunk !== null) return request.resolve({ value: chunk, done: false });
    if (!this.#outcome) return void this.#readLater(request);
    this.#close();
    return this.#outcome.error ? request.reject(this.#outcome.error) : this.#read(request);
  }

  /** @param {Parameters<Step>[0]} request */
  async #readLater(request) {
    await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    this.#wake = undefined;
    this.#read(request);
    while (!this.#wake && this.#turns.length > 0) this.#turns.shift()();
  }

  #watch() {
    const wake = () => this.#wake?.();
    this.#stream.on('readable', wake);
    const stop = finished(this.#stream, { writable: false }, (/** @type {unknown} */ error) => {
      this.#outcome = { error };
      wake();
    });
    return () => {
      this.#stream.off('readable', wake);
      stop();
    };
  }

  #close() {
    const isInUse = !this.#isDone && this.#stopWatching !== undefined;
    this.#isDone = true;
    if (!isInUse) return;
    const mayDestroy = this.#outcome?.error || this.#destroysOnReturn;
    if (mayDestroy && (!this.#outcome || this.#stream._readableState.autoDestroy)) destroy(this.#stream, null);
    else this.#stopWatching?.();
  }
}
Object.setPrototypeOf(Chunks.prototype, AsyncIteratorPrototype);

/**
 * Lets an iterator clean up, telling it of the error if it can take one.
 * @type {(iterator: any, error: unknown) => Promise<void>}
 */
async function close(iterator, error) {
  if (error != null && typeof iterator.throw === 'function') {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

/** @type {(iterable: any, options?: object) => any} */
function streamOf(iterable, options) {
  if (typeof iterable === 'string' || require('../buffer/class.js').Buffer.isBuffer(iterable)) {
    const read = () => [iterable, null].forEach((chunk) => whole.push(chunk));
    const whole = new Readable({ objectMode: true, ...options, read });
    return whole;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw ERR_INVALID_ARG_TYPE('iterable', ['Iterable'], iterable);
  const iterator = isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
  const stream = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      while (isPulling) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = !isAsync && typeof value?.then === 'function' ? await value : value;
        if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
        isPulling = stream.push(chunk);
      }
    } catch (error) {
      stream.destroy(error);
    }
    return undefined;
  }

  stream._read = () => void (isPulling || pull());
  /** @type {(error: unknown, callback: () => void) => void} */
  stream._destroy = (error, callback) => {
    close(iterator, error).then(
      () => nextTick(callback, error),
      (failure) => nextTick(callback, failure || error),
    );
  };
  return stream;
}

module.exports = { Chunks, streamOf };
