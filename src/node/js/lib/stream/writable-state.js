'use strict';
// The writable side of a stream: one write in flight, the rest queued, and on which tick each callback runs.
// The fields bear Node's names, because libraries read them through `_writableState`.

const { nextTick } = require('native:node');
const { Buffer, asBuffer } = require('../buffer/class.js');
const { encodingNamed } = require('../buffer/encodings.js');
const { Fifo } = require('../../../../web/js/fifo.js');
const { isNode10, notAChunk, sideOptions, streamError } = require('./base.js');
const { Side } = require('./life.js');

/** @import { Callback } from './life.js' */
/** @typedef {InstanceType<typeof import('./life.js').Life>} Life */

/** Stands for the callback of a write that has none. */
function ignore() {}

class WritableState extends Side {
  /** Writes that wait, as `{ chunk, encoding, callback }`. */
  buffered = new Fifo();
  /** Bytes or objects that are queued or in flight. */
  length = 0;
  corked = 0;
  /** Callbacks still to run before `finish`. */
  pendingcb = 0;
  /** @type {boolean | undefined} False if the side was switched off. */
  writable;
  writing = false;
  /** `_write` or `_final` is on the stack, so its callback must not call the user yet. */
  sync = true;
  needDrain = false;
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  #isFlushing = false;
  #sizeInFlight = 0;
  /** @type {Callback | null} */
  #callbackInFlight = null;
  /** @type {{ callback: Callback, count: number } | null} Writes with one callback that share a coming tick. */
  #batch = null;
  /** @type {Callback[]} */
  #endCallbacks = [];
  /** @type {Callback} */
  onwrite = (error) => this.#written(error);

  /**
   * @param {Life} life
   * @param {any} options
   * @param {boolean} isDuplex
   */
  constructor(life, options, isDuplex) {
    super(life);
    const { objectMode, highWaterMark, defaultEncoding } = sideOptions(options, isDuplex ? 'writable' : undefined);
    this.objectMode = objectMode;
    this.highWaterMark = highWaterMark;
    this.defaultEncoding = defaultEncoding;
    this.decodeStrings = options?.decodeStrings !== false;
  }

  getBuffer() {
    return this.buffered.toArray();
  }

  get bufferedRequestCount() {
    return this.buffered.length;
  }

  start() {
    if (!this.writing) this.#flush();
    this.#finishIfDone(false);
  }

  revive() {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }

  /**
   * Returns whether there is room for more, or the error if the stream takes no more writes.
   * @type {(chunk: any, encoding: any, callback?: Callback) => boolean | Error}
   */
  write(chunk, encoding, callback = ignore) {
    if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
    let size = 1;
    if (this.objectMode) {
      if (isNode10) encoding ||= this.defaultEncoding;
    } else {
      if (encoding && encoding !== 'buffer') encodingNamed(encoding);
      if (typeof chunk !== 'string') {
        if (!ArrayBuffer.isView(chunk)) throw notAChunk(chunk);
        chunk = asBuffer(chunk);
        encoding = 'buffer';
      } else if (this.decodeStrings) {
        chunk = Buffer.from(chunk, encoding || this.defaultEncoding);
        encoding = 'buffer';
      } else {
        encoding ||= this.defaultEncoding;
      }
      size = chunk.length;
    }

    const { life } = this;
    if (this.ending || (life.destroyed && !isNode10)) return this.#refuse(callback);
    this.pendingcb++;
    this.length += size;
    const hadRoom = this.length < this.highWaterMark;
    if (isNode10 && !hadRoom) this.needDrain = true;
    if (this.writing || this.corked > 0 || !life.constructed || (life.errored && !isNode10)) {
      this.buffered.push({ chunk, encoding, callback });
    } else {
      this.#send(size, callback, chunk, encoding);
    }
    if (isNode10) return hadRoom;
    const hasRoom = this.length < this.highWaterMark || this.length === 0;
    if (!hasRoom) this.needDrain = true;
    return hasRoom && !life.destroyed && !life.errored;
  }

  /** @param {Callback} callback */
  #refuse(callback) {
    const error = streamError(this.ending ? 'ERR_STREAM_WRITE_AFTER_END' : 'ERR_STREAM_DESTROYED', 'write');
    if (isNode10) this.life.fail(error);
    nextTick(callback, error);
    if (!isNode10) this.life.fail(error, true);
    return error;
  }

  /**
   * Hands one chunk to `_write`, or several writes to `_writev`.
   * @type {(size: number, callback: Callback, chunk: unknown, encoding?: string, writes?: object[]) => void}
   */
  #send(size, callback, chunk, encoding, writes) {
    this.#sizeInFlight = size;
    this.#callbackInFlight = callback;
    this.writing = this.sync = true;
    if (this.life.destroyed) this.#written(streamError('ERR_STREAM_DESTROYED', 'write'));
    else if (writes) this.stream._writev(writes, this.onwrite);
    else this.stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  /** @param {unknown} error */
  #written(error) {
    const { sync } = this;
    const callback = this.#callbackInFlight;
    if (callback === null) {
      this.life.fail(streamError('ERR_MULTIPLE_CALLBACK'));
      return;
    }
    this.writing = false;
    this.#callbackInFlight = null;
    this.length -= this.#sizeInFlight;
    if (error) {
      this.#writeFailed(error, callback, sync);
      return;
    }
    const wasLast = isNode10 && (this.#isDone || this.life.destroyed);
    if (this.buffered.length > 0 && !wasLast) this.#flush();
    if (!sync) {
      this.#afterWrites(callback, 1, wasLast);
    } else if (isNode10) {
      nextTick(() => this.#afterWrites(callback, 1, wasLast));
    } else if (this.#batch?.callback === callback) {
      this.#batch.count++;
    } else if (callback !== ignore || this.objectMode || this.life.destroyed || (this.needDrain && this.length === 0)) {
      const batch = (this.#batch = { callback, count: 1 });
      nextTick(() => {
        this.#batch = null;
        this.#afterWrites(callback, batch.count);
      });
    } else {
      // Nobody is waiting to hear of this write, so it takes no tick.
      this.pendingcb--;
      if (!this.#isFlushing) this.#finishIfDone(true);
    }
  }

  /** @type {(error: unknown, callback: Callback, sync: boolean) => void} */
  #writeFailed(error, callback, sync) {
    if (isNode10) {
      this.pendingcb--;
      soonIf(sync, () => callback(error));
      this.life.fail(error);
      this.#finishIfDone(false);
      return;
    }
    this.life.errored ??= error;
    soonIf(sync, () => {
      this.pendingcb--;
      callback(error);
      this.#abandonQueue();
      this.life.fail(error);
    });
  }

  /** @type {(callback: Callback, count: number, wasLast?: boolean) => void} */
  #afterWrites(callback, count, wasLast) {
    const { life } = this;
    if (this.needDrain && this.length === 0 && (isNode10 ? !wasLast : !this.ending && !life.destroyed)) {
      this.needDrain = false;
      this.stream.emit('drain');
    }
    for (let i = 0; i < count; i++) {
      this.pendingcb--;
      callback(isNode10 ? undefined : null);
    }
    if (life.destroyed) this.#abandonQueue();
    if (this.ending) this.#finishIfDone(true);
  }

  uncork() {
    if (this.corked === 0) return;
    this.corked--;
    const wasEnding = this.ending;
    if (!this.writing) this.#flush();
    if (wasEnding) this.#finishIfDone(true);
  }

  #flush() {
    const { buffered, life } = this;
    if (this.corked > 0 || this.#isFlushing || (life.destroyed && !isNode10) || !life.constructed) return;
    this.#isFlushing = true;
    if (buffered.length > 1 && this.stream._writev) {
      const writes = buffered.takeAll();
      const waiting = writes.filter(({ callback }) => callback !== ignore);
      /** @type {Callback} */
      const callAll = (error) => waiting.forEach(({ callback }) => callback(error));
      Object.assign(writes, { allBuffers: writes.every(({ encoding }) => encoding === 'buffer') });
      this.pendingcb -= writes.length - 1;
      this.#send(this.length, waiting.length > 0 ? callAll : ignore, undefined, undefined, writes);
    } else {
      while (buffered.length > 0 && !this.writing) {
        const { chunk, encoding, callback } = buffered.shift();
        this.#send(this.objectMode ? 1 : chunk.length, callback, chunk, encoding);
      }
    }
    this.#isFlushing = false;
  }

  beforeDestroy() {
    const isAwaited = this.buffered.length > 0 || this.#endCallbacks.length > 0;
    if (isAwaited && !this.life.destroyed) nextTick(() => this.#abandonQueue());
  }

  /** Fails the callbacks of all that will now never be written. */
  #abandonQueue() {
    if (this.writing || isNode10) return;
    const reason = (/** @type {string} */ method) => this.life.errored ?? streamError('ERR_STREAM_DESTROYED', method);
    for (const { chunk, callback } of this.buffered.takeAll()) {
      this.length -= this.objectMode ? 1 : chunk.length;
      callback(reason('write'));
    }
    if (this.#endCallbacks.length > 0) this.#tellEnders(reason('end'));
  }

  /** @param {unknown} error */
  #tellEnders(error) {
    for (const callback of this.#endCallbacks.splice(0)) callback(error);
  }

  /**
   * @param {unknown} error what became of the last chunk
   * @param {Callback} [callback]
   */
  end(error, callback) {
    const { life } = this;
    if (this.corked > 0) {
      this.corked = 1;
      this.stream.uncork();
    }
    if (!error && !this.ending && (isNode10 || !life.errored)) {
      this.ending = true;
      this.#finishIfDone(true);
      this.ended = true;
    } else if (isNode10) {
      return;
    } else if (this.finished) {
      error ??= streamError('ERR_STREAM_ALREADY_FINISHED', 'end');
    } else if (life.destroyed) {
      error ??= streamError('ERR_STREAM_DESTROYED', 'end');
    }
    if (!callback) return;
    if (isNode10 && this.finished) nextTick(callback);
    else if (isNode10) this.stream.once('finish', callback);
    else if (error || life.errored || this.finished) nextTick(callback, error || life.errored);
    else this.#endCallbacks.push(callback);
  }

  get #isDone() {
    const { life } = this;
    if (!this.ending || this.finished || this.writing || this.length > 0 || this.buffered.length > 0) return false;
    return life.constructed && (isNode10 || (!life.destroyed && !life.errored && !life.closeEmitted));
  }

  /** @param {boolean} later Node 10 never waits a tick to emit `finish` */
  #finishIfDone(later) {
    if (!this.#isDone) return;
    if (!this.prefinished && !this.finalCalled) this.#prefinish();
    if (this.pendingcb > 0) return;
    this.pendingcb++;
    soonIf(later && !isNode10, () => (this.#isDone ? this.#finish() : this.pendingcb--));
  }

  #prefinish() {
    this.finalCalled = true;
    if (typeof this.stream._final === 'function' && !this.life.destroyed) {
      this.pendingcb++;
      soonIf(isNode10, () => this.#callFinal());
    } else {
      this.prefinished = true;
      this.stream.emit('prefinish');
    }
  }

  #callFinal() {
    let called = false;
    /** @type {Callback} */
    const done = (error) => {
      if (called) return this.life.fail(error ?? streamError('ERR_MULTIPLE_CALLBACK'));
      called = true;
      return this.#afterFinal(error);
    };
    this.sync = true;
    try {
      this.stream._final(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  /** @param {unknown} error */
  #afterFinal(error) {
    this.pendingcb--;
    if (error) {
      this.#tellEnders(error);
      this.life.fail(error, this.sync);
      if (!isNode10) return;
    }
    if (!this.#isDone) return;
    this.prefinished = true;
    this.stream.emit('prefinish');
    if (isNode10) {
      this.#finishIfDone(false);
    } else {
      this.pendingcb++;
      nextTick(() => this.#finish());
    }
  }

  #finish() {
    const { stream } = this;
    this.pendingcb--;
    this.finished = true;
    this.#tellEnders(null);
    stream.emit('finish');
    const other = stream._readableState;
    if (this.life.autoDestroy && (!other || other.endEmitted || other.readable === false)) stream.destroy();
  }
}

/** @type {(later: boolean, action: () => unknown) => void} */
function soonIf(later, action) {
  if (later) nextTick(action);
  else action();
}

module.exports = { WritableState };
