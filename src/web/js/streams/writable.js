'use strict';

// What a script sees of a writable stream: https://streams.spec.whatwg.org/#ws.

const { INTERNAL, defineInterface, requireInternal } = require('../webidl.js');
const { methodOf, refused, toStrategy } = require('./parts.js');
const { Sink } = require('./sink.js');

/** @typedef {InstanceType<typeof Sink>} State */

const RELEASED = 'This writable stream writer has been released';

/** @type {(stream: any) => State} */
let sinkOf;

class WritableStreamDefaultController {
  #sink;

  /**
   * @param {symbol} key
   * @param {State} sink
   */
  constructor(key, sink) {
    requireInternal(key);
    this.#sink = sink;
  }

  get signal() {
    return this.#sink.aborter.signal;
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) {
    this.#sink.error(reason);
  }
}

class WritableStreamDefaultWriter {
  /** @type {State | undefined} */
  #sink;
  #lock;

  /** @param {WritableStream} stream */
  constructor(stream) {
    this.#sink = sinkOf(stream);
    this.#lock = this.#sink.acquire();
  }

  get closed() {
    return this.#lock.closed.promise;
  }

  get ready() {
    return this.#lock.ready.promise;
  }

  get desiredSize() {
    if (!this.#sink) throw new TypeError(RELEASED);
    return this.#sink.desiredSize;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return this.#sink?.abort(reason) ?? refused(RELEASED);
  }

  close() {
    return this.#sink?.close() ?? refused(RELEASED);
  }

  /** @param {unknown} [chunk] */
  write(chunk = undefined) {
    return this.#sink?.write(chunk) ?? refused(RELEASED);
  }

  releaseLock() {
    this.#sink?.release();
    this.#sink = undefined;
  }
}

class WritableStream {
  #sink;

  static {
    sinkOf = (stream) => stream.#sink;
  }

  /**
   * @param {any} [underlying]
   * @param {unknown} [strategy]
   */
  constructor(underlying = {}, strategy = undefined) {
    if (underlying instanceof Sink) {
      this.#sink = underlying;
      return;
    }
    const [abort, close, start, write] = ['abort', 'close', 'start', 'write'].map((name) => methodOf(underlying, name));
    const sink = (this.#sink = new Sink(toStrategy(strategy, 1)));
    const controller = new WritableStreamDefaultController(INTERNAL, sink);
    sink.start({ start: () => start?.(controller), write: (chunk) => write?.(chunk, controller), close, abort });
  }

  get locked() {
    return this.#sink.lock !== undefined;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return this.#sink.lock ? refused('Cannot abort a locked stream') : this.#sink.abort(reason);
  }

  close() {
    return this.#sink.lock ? refused('Cannot close a locked stream') : this.#sink.close();
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}

[WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter].forEach((type) => defineInterface(type));

module.exports = { WritableStream, WritableStreamDefaultController, WritableStreamDefaultWriter, sinkOf };
