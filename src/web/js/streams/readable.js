'use strict';

// What a script sees of a readable stream: https://streams.spec.whatwg.org/#rs.

const { markHandled } = require('native:engine');
const { INTERNAL, defineInterface, requireInternal, toDictionary, unsupported } = require('../webidl.js');
const { methodOf, promised, refused, toStrategy } = require('./parts.js');
const { Source } = require('./source.js');

/** @typedef {InstanceType<typeof Source>} State */

const RELEASED = 'This readable stream reader has been released';

/** @type {(stream: any) => State} */
let sourceOf;

class ReadableStreamDefaultController {
  #source;

  /**
   * @param {symbol} key
   * @param {State} source
   */
  constructor(key, source) {
    requireInternal(key);
    this.#source = source;
  }

  get desiredSize() {
    return this.#source.desiredSize;
  }

  close() {
    if (!this.#source.takesChunks) throw new TypeError('Cannot close a readable stream that is closed or errored');
    this.#source.close();
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    if (!this.#source.takesChunks) throw new TypeError('Cannot enqueue a chunk into a closed or errored stream');
    this.#source.enqueue(chunk);
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) {
    this.#source.error(reason);
  }
}

class ReadableStreamDefaultReader {
  /** @type {State | undefined} */
  #source;
  #closed;

  /** @param {ReadableStream} stream */
  constructor(stream) {
    this.#source = sourceOf(stream);
    this.#closed = this.#source.acquire();
  }

  get closed() {
    return this.#closed.promise;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return this.#source?.cancel(reason) ?? refused(RELEASED);
  }

  read() {
    return new Promise((resolve, error) => {
      if (!this.#source) throw new TypeError(RELEASED);
      const close = () => resolve({ done: true, value: undefined });
      this.#source.read({ chunk: (value) => resolve({ done: false, value }), close, error });
    });
  }

  releaseLock() {
    this.#source?.release();
    this.#source = undefined;
  }
}

class ReadableStream {
  #source;

  static {
    sourceOf = (stream) => stream.#source;
  }

  /**
   * @param {any} [underlying]
   * @param {unknown} [strategy]
   */
  constructor(underlying = {}, strategy = undefined) {
    if (underlying instanceof Source) {
      this.#source = underlying;
      return;
    }
    const [cancel, pull, start] = ['cancel', 'pull', 'start'].map((name) => methodOf(underlying, name));
    const { type } = underlying;
    if (type !== undefined && `${type}` !== 'bytes') throw new TypeError('Invalid type is specified');
    const source = (this.#source = new Source(toStrategy(strategy, type === undefined ? 1 : 0)));
    const controller = new ReadableStreamDefaultController(INTERNAL, source);
    source.start({ start: () => start?.(controller), pull: () => pull?.(controller), cancel });
  }

  get locked() {
    return this.#source.lock !== undefined;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    return this.#source.lock ? refused('Cannot cancel a locked stream') : this.#source.cancel(reason);
  }

  /** @param {unknown} [options] */
  getReader(options = undefined) {
    if (toDictionary(options, 'ReadableStreamGetReaderOptions').mode !== undefined) throw unsupported('BYOB readers');
    return new ReadableStreamDefaultReader(this);
  }

  /**
   * @param {{ readable: unknown, writable: unknown }} pair
   * @param {unknown} [options]
   */
  pipeThrough({ readable, writable }, options = undefined) {
    markHandled(require('./operations.js').pipe(this.#source, writable, options));
    return readable;
  }

  /** @type {(destination: unknown, options?: unknown) => Promise<unknown>} */
  pipeTo(destination, options = undefined) {
    return promised(require('./operations.js').pipe, this.#source, destination, options);
  }

  tee() {
    return require('./operations.js')
      .tee(this.#source)
      .map((branch) => new ReadableStream(branch));
  }

  /** @param {unknown} [options] */
  values(options = undefined) {
    const { preventCancel } = toDictionary(options, 'ReadableStreamIteratorOptions');
    return require('./operations.js').iterate(this.#source, Boolean(preventCancel));
  }
}

Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});
[ReadableStream, ReadableStreamDefaultController, ReadableStreamDefaultReader].forEach((type) => defineInterface(type));

module.exports = { ReadableStream, ReadableStreamDefaultController, ReadableStreamDefaultReader, sourceOf };
