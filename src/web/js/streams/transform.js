'use strict';

// https://streams.spec.whatwg.org/#ts, and the two transforms of https://encoding.spec.whatwg.org/.

const { TextDecoder, TextEncoder } = require('../encoding.js');
const { INTERNAL, defineInterface, requireInternal } = require('../webidl.js');
const { Status, adopting, methodOf, promised, toStrategy } = require('./parts.js');
const { ReadableStream } = require('./readable.js');
const { Sink } = require('./sink.js');
const { Source } = require('./source.js');
const { WritableStream } = require('./writable.js');

/** A sink whose chunks come out of a source. */
class TransformState {
  #isFull = true;
  #change = new Status();

  /**
   * @param {any} transformer
   * @param {unknown} [writableStrategy]
   * @param {unknown} [readableStrategy]
   */
  constructor(transformer, writableStrategy, readableStrategy) {
    const [flush, start, transform] = ['flush', 'start', 'transform'].map((name) => methodOf(transformer, name));
    const controller = new TransformStreamDefaultController(INTERNAL, this);
    const started = Promise.withResolvers();
    const whenStarted = () => adopting(started.promise);
    const process = (/** @type {unknown} */ chunk) => (transform ? transform(chunk, controller) : this.enqueue(chunk));
    this.sink = new Sink(toStrategy(writableStrategy, 1)).start({
      start: whenStarted,
      write: (chunk) => this.#write(() => this.#guarded(promised(process, chunk))),
      close: () => this.#guarded(promised(flush, controller), () => this.#close()),
      abort: (reason) => this.error(reason),
    });
    this.source = new Source(toStrategy(readableStrategy, 0)).start({
      start: whenStarted,
      pull: () => this.#setFull(false),
      cancel: (reason) => this.#stopWrites(reason),
    });
    this.readable = new ReadableStream(this.source);
    this.writable = new WritableStream(this.sink);
    started.resolve(start?.(controller));
  }

  /**
   * Returns a promise of the next change.
   * @param {boolean} isFull
   */
  #setFull(isFull) {
    this.#change.resolve();
    [this.#isFull, this.#change] = [isFull, new Status()];
    return this.#change.promise;
  }

  /** @type {(work: Promise<unknown>, onDone?: () => void) => Promise<unknown>} */
  #guarded(work, onDone) {
    return work.then(onDone, (reason) => {
      this.error(reason);
      throw reason;
    });
  }

  /** @param {() => Promise<unknown>} transform */
  #write(transform) {
    if (!this.#isFull) return transform();
    return this.#change.promise.then(() =>
      this.sink.state === 'erroring' ? Promise.reject(this.sink.reason) : transform(),
    );
  }

  #close() {
    if (this.source.state === 'errored') throw this.source.reason;
    this.source.close();
  }

  /** @param {unknown} reason */
  #stopWrites(reason) {
    this.sink.error(reason);
    if (this.#isFull) this.#setFull(false);
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.source.takesChunks) throw new TypeError('Cannot enqueue a chunk into a closed or errored stream');
    try {
      this.source.enqueue(chunk);
    } catch (error) {
      this.#stopWrites(error);
      throw error;
    }
    if (!this.#isFull && !this.source.wantsChunks) this.#setFull(true);
  }

  /** @param {unknown} reason */
  error(reason) {
    this.source.error(reason);
    this.#stopWrites(reason);
  }

  terminate() {
    this.source.close();
    this.#stopWrites(new TypeError('The transform stream has been terminated'));
  }
}

class TransformStreamDefaultController {
  #state;

  /**
   * @param {symbol} key
   * @param {TransformState} state
   */
  constructor(key, state) {
    requireInternal(key);
    this.#state = state;
  }

  /** @returns {number | null} */
  get desiredSize() {
    return this.#state.source.desiredSize;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    this.#state.enqueue(chunk);
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) {
    this.#state.error(reason);
  }

  terminate() {
    this.#state.terminate();
  }
}

/** What the three transforms have in common. */
class Pair {
  #state;

  /** @param {TransformState} state */
  constructor(state) {
    this.#state = state;
  }

  get readable() {
    return this.#state.readable;
  }

  get writable() {
    return this.#state.writable;
  }
}

class TransformStream extends Pair {
  /**
   * @param {unknown} [transformer]
   * @param {unknown} [writableStrategy]
   * @param {unknown} [readableStrategy]
   */
  constructor(transformer = {}, writableStrategy = undefined, readableStrategy = undefined) {
    super(new TransformState(transformer, writableStrategy, readableStrategy));
  }
}

/**
 * Passes on what `convert` makes of each chunk, and of the end, unless that is empty.
 * @param {(chunk: any, isEnd: boolean) => string | Uint8Array} convert
 */
function converting(convert) {
  /** @type {(piece: string | Uint8Array, controller: TransformStreamDefaultController) => unknown} */
  const pass = (piece, controller) => piece.length > 0 && controller.enqueue(piece);
  return new TransformState({
    transform: (/** @type {unknown} */ chunk, /** @type {any} */ controller) => pass(convert(chunk, false), controller),
    flush: (/** @type {any} */ controller) => pass(convert(undefined, true), controller),
  });
}

class TextDecoderStream extends Pair {
  #decoder;

  /**
   * @param {string} [label]
   * @param {object} [options]
   */
  constructor(label = undefined, options = undefined) {
    const decoder = new TextDecoder(label, options);
    super(converting((chunk, isEnd) => decoder.decode(chunk, { stream: !isEnd })));
    this.#decoder = decoder;
  }

  get encoding() {
    return this.#decoder.encoding;
  }
}

class TextEncoderStream extends Pair {
  constructor() {
    const encoder = new TextEncoder();
    let halfPair = '';
    super(
      converting((chunk, isEnd) => {
        const text = isEnd ? halfPair : `${halfPair}${chunk}`;
        halfPair = !isEnd && /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
        return encoder.encode(text.slice(0, text.length - halfPair.length));
      }),
    );
  }

  get encoding() {
    return 'utf-8';
  }
}

const interfaces = { TextDecoderStream, TextEncoderStream, TransformStream, TransformStreamDefaultController };
Object.values(interfaces).forEach((type) => defineInterface(type));

module.exports = interfaces;
