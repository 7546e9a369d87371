'use strict';
// The readable side of a stream: what it holds, when it asks for more, and on which tick each event fires.
// The fields bear Node's names, because libraries read them through `_readableState`.

const { nextTick } = require('native:node');
const { Buffer, FastBuffer, asBuffer } = require('../buffer/class.js');
const { Fifo } = require('../../../../common/js/fifo.js');
const { isNode10, notAChunk, sideOptions, streamError } = require('./base.js');
const { Side } = require('./life.js');

/** @typedef {InstanceType<typeof import('./life.js').Life>} Life */

const LARGEST_READ = 2 ** 30;

class ReadableState extends Side {
  buffer = new Fifo();
  /** Bytes, characters or objects in the buffer. */
  length = 0;
  /** @type {boolean | null} Null until something consumes the stream. */
  flowing = null;
  /** @type {boolean | null} Whether the user asked for the pause. */
  paused = null;
  /** @type {any[]} */
  pipes = [];
  /** @type {Set<object> | null} The destinations that are full. */
  awaitDrainWriters = null;
  /** @type {any} */
  decoder = null;
  /** @type {string | null} */
  encoding = null;
  /** @type {boolean | undefined} False if the side was switched off. */
  readable;
  ended = false;
  endEmitted = false;
  dataEmitted = false;
  /** `_read` was called and has not pushed yet. */
  reading = false;
  readingMore = false;
  /** A push now comes from inside `_read`, or before the first: its event must wait. */
  sync = true;
  needReadable = false;
  emittedReadable = false;
  readableListening = false;
  resumeScheduled = false;

  /**
   * @param {Life} life
   * @param {any} options
   * @param {boolean} isDuplex
   */
  constructor(life, options, isDuplex) {
    super(life);
    const { objectMode, highWaterMark, defaultEncoding } = sideOptions(options, isDuplex ? 'readable' : undefined);
    this.objectMode = objectMode;
    this.highWaterMark = highWaterMark;
    this.defaultEncoding = defaultEncoding;
    if (options?.encoding) this.setEncoding(options.encoding);
  }

  start() {
    if (this.needReadable) this.#readAhead();
  }

  revive() {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /** @param {string} encoding */
  setEncoding(encoding) {
    const { StringDecoder } = require('../string_decoder.js');
    this.decoder = new StringDecoder(encoding);
    this.encoding = this.decoder.encoding;
    const text = this.buffer.takeAll().reduce((all, chunk) => all + this.decoder.write(chunk), '');
    if (text) this.buffer.push(text);
    this.length = text.length;
  }

  /** @type {(chunk: any, encoding?: string) => boolean} */
  push(chunk, encoding) {
    if (chunk === null) return this.#reachEnd();
    if (!this.objectMode) {
      if (typeof chunk === 'string') {
        encoding ||= this.defaultEncoding;
        if (encoding !== this.encoding) {
          chunk = Buffer.from(chunk, encoding);
          encoding = undefined;
        }
      } else if (chunk !== undefined) {
        if (!ArrayBuffer.isView(chunk)) return this.#refuse(notAChunk(chunk));
        chunk = asBuffer(chunk);
        encoding = undefined;
      }
      if (!chunk?.length) return this.#pushNothing();
    }
    if (this.ended) return this.#refuse(streamError('ERR_STREAM_PUSH_AFTER_EOF'));
    if (this.life.destroyed || this.life.errored) return false;
    if (this.decoder !== null && !encoding) {
      chunk = this.decoder.write(chunk);
      if (chunk === '' && !this.objectMode) return this.#pushNothing();
    }
    this.reading = false;
    return this.#accept(chunk, false);
  }

  /** @type {(chunk: any, encoding?: string) => boolean} */
  unshift(chunk, encoding) {
    if (chunk === null) return this.#reachEnd();
    if (!this.objectMode) {
      if (typeof chunk === 'string') {
        encoding ||= this.defaultEncoding;
        if (encoding !== this.encoding) chunk = Buffer.from(chunk, encoding);
        if (encoding !== this.encoding && this.encoding) chunk = chunk.toString(this.encoding);
      } else if (chunk !== undefined) {
        if (!ArrayBuffer.isView(chunk)) return this.#refuse(notAChunk(chunk));
        chunk = asBuffer(chunk);
      }
      if (!chunk?.length) return this.#hasRoom();
    }
    if (this.endEmitted) return this.#refuse(streamError('ERR_STREAM_UNSHIFT_AFTER_END_EVENT'));
    return !this.life.destroyed && !this.life.errored && this.#accept(chunk, true);
  }

  /** @param {Error} error */
  #refuse(error) {
    this.life.fail(error);
    return false;
  }

  #pushNothing() {
    this.reading = false;
    this.#readAhead();
    return this.#hasRoom();
  }

  #hasRoom() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  /** @type {(chunk: any, atFront: boolean) => boolean} */
  #accept(chunk, atFront) {
    if (this.flowing && this.length === 0 && !this.sync && (isNode10 || this.stream._events.data !== undefined)) {
      this.awaitDrainWriters?.clear();
      this.dataEmitted = true;
      this.stream.emit('data', chunk);
    } else {
      this.length += this.objectMode ? 1 : chunk.length;
      if (atFront) this.buffer.unshift(chunk);
      else this.buffer.push(chunk);
      if (this.needReadable) this.#announceSoon();
    }
    this.#readAhead();
    return this.#hasRoom();
  }

  #reachEnd() {
    this.reading = false;
    if (this.ended) return false;
    const tail = this.decoder?.end();
    if (tail) {
      this.buffer.push(tail);
      this.length += this.objectMode ? 1 : tail.length;
    }
    this.ended = true;
    if (this.sync) {
      if (isNode10) this.emittedReadable = false;
      this.#announceSoon();
    } else {
      this.needReadable = false;
      if (isNode10 && this.emittedReadable) return false;
      this.emittedReadable = true;
      this.#announce();
    }
    return false;
  }

  /** @param {number} wanted NaN for whatever there is */
  read(wanted) {
    if (wanted > this.highWaterMark) this.#raiseHighWaterMark(wanted);
    if (wanted !== 0) {
      this.emittedReadable = false;
    } else if (this.needReadable && (this.ended || this.length >= (this.highWaterMark || 1))) {
      if (this.length === 0) this.#endSoon();
      else this.#announceSoon();
      return null;
    }

    let size = this.#available(wanted);
    if (size === 0 && this.ended) {
      if (this.length === 0) this.#endSoon();
      return null;
    }
    const isLow = this.needReadable || this.length === 0 || this.length - size < this.highWaterMark;
    if (isLow && this.#refill()) size = this.#available(wanted);

    const chunk = size > 0 ? this.#take(size) : null;
    if (chunk === null && this.length <= this.highWaterMark) this.needReadable = true;
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (wanted !== size) this.#endSoon();
    }
    if (chunk !== null && (isNode10 || (!this.life.errorEmitted && !this.life.closeEmitted))) {
      this.dataEmitted = true;
      this.stream.emit('data', chunk);
    }
    return chunk;
  }

  /** @param {number} wanted */
  #raiseHighWaterMark(wanted) {
    if (wanted > LARGEST_READ) throw require('../errors.js').ERR_OUT_OF_RANGE('size', '<= 1GiB', wanted);
    this.highWaterMark = 2 ** (32 - Math.clz32(wanted - 1));
  }

  /** @param {number} wanted */
  #available(wanted) {
    if (wanted <= 0 || (this.length === 0 && this.ended)) return 0;
    if (this.objectMode) return this.length === 0 ? 0 : 1;
    if (wanted <= this.length) return wanted;
    if (wanted > this.length) return this.ended ? this.length : 0;
    const oneChunk = this.flowing || (!isNode10 && this.decoder === null);
    return oneChunk && this.length > 0 ? this.buffer.peek().length : this.length;
  }

  /** Calls `_read` if that is allowed, and says whether it has answered already. */
  #refill() {
    const { life } = this;
    if (this.ended || this.reading || !life.constructed || (!isNode10 && (life.destroyed || life.errored)))
      return false;
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.stream._read(this.highWaterMark);
    } catch (error) {
      if (isNode10) throw error;
      life.fail(error);
    }
    this.sync = false;
    return !this.reading;
  }

  /** @param {number} size */
  #take(size) {
    const { buffer } = this;
    this.length -= size;
    this.awaitDrainWriters?.clear();
    if (this.objectMode || buffer.peek().length === size) return buffer.shift();
    const parts = [];
    for (let missing = size; missing > 0;) {
      const chunk = buffer.shift();
      if (chunk.length > missing) buffer.unshift(chunk.slice(missing));
      parts.push(chunk.length > missing ? chunk.slice(0, missing) : chunk);
      missing -= chunk.length;
    }
    if (parts.length === 1) return parts[0];
    return parts[0] instanceof FastBuffer ? Buffer.concat(parts) : parts.join('');
  }

  /** Fills the buffer up to the high-water mark, from the next tick on. */
  #readAhead() {
    if (this.readingMore || (this.reading && !isNode10) || !this.life.constructed) return;
    this.readingMore = true;
    nextTick(ReadableState.#fill, this);
  }

  /** @param {ReadableState} state */
  static #fill(state) {
    while (!state.ended && !state.reading) {
      const before = state.length;
      if (before >= state.highWaterMark && !(state.flowing && before === 0)) break;
      state.stream.read(0);
      if (state.length === before) break;
    }
    state.readingMore = false;
  }

  #announceSoon() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(() => this.#announce());
  }

  #announce() {
    if (!this.life.destroyed && !this.life.errored && (this.length > 0 || this.ended)) {
      this.stream.emit('readable');
      if (!isNode10) this.emittedReadable = false;
    }
    if (!this.flowing && !this.ended && this.length <= this.highWaterMark) this.needReadable = true;
    this.#flow();
  }

  #flow() {
    while (this.flowing && this.stream.read() !== null);
  }

  /** How Node 10 goes on when a pipe drains: with no tick and no `resume` event. */
  flowAtOnce() {
    this.flowing = true;
    this.#flow();
  }

  resume() {
    if (this.life.destroyed && !isNode10) return;
    if (!this.flowing) {
      // Whoever listens for `readable` decides when to read.
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) nextTick(() => this.#startFlowing());
      this.resumeScheduled = true;
    }
    this.paused = false;
  }

  #startFlowing() {
    if (!this.reading) this.stream.read(0);
    this.resumeScheduled = false;
    this.stream.emit('resume');
    this.#flow();
    if (this.flowing && !this.reading) this.stream.read(0);
  }

  pause() {
    if (this.life.destroyed && !isNode10) return;
    if (this.flowing !== false) {
      this.flowing = false;
      this.stream.emit('pause');
    }
    this.paused = true;
  }

  /** @param {unknown} event */
  listenerAdded(event) {
    if (event === 'data') {
      this.readableListening = this.stream.listenerCount('readable') > 0;
      if (this.flowing !== false) this.stream.resume();
    } else if (event === 'readable' && !this.endEmitted && !this.readableListening) {
      this.readableListening = this.needReadable = true;
      this.flowing = this.emittedReadable = false;
      if (this.length > 0) this.#announceSoon();
      else if (!this.reading) nextTick(() => this.stream.read(0));
    }
  }

  /** Waits a tick, so that a `once` listener can add itself again without the stream starting to flow. */
  readableListenerRemoved() {
    nextTick(() => {
      this.readableListening = this.stream.listenerCount('readable') > 0;
      if (this.resumeScheduled && this.paused === false) this.flowing = true;
      else if (this.stream.listenerCount('data') > 0) this.stream.resume();
      else if (!this.readableListening && !isNode10) this.flowing = null;
    });
  }

  #endSoon() {
    if (this.endEmitted) return;
    this.ended = true;
    nextTick(() => this.#end());
  }

  #end() {
    const { life, stream } = this;
    // An `unshift` may have put something back meanwhile.
    if (this.endEmitted || this.length > 0 || (!isNode10 && (life.errored || life.closeEmitted))) return;
    this.endEmitted = true;
    stream.emit('end');
    const other = stream._writableState;
    if (stream.writable && stream.allowHalfOpen === false) nextTick(() => stream.writable && stream.end());
    else if (life.autoDestroy && (!other || other.finished || other.writable === false)) stream.destroy();
  }
}

module.exports = { ReadableState };
