'use strict';
// A readable stream's dealings with its implementer: it calls `_read`, and is answered by `push`.

const { nextTick } = require('native:node');
const { Buffer, asBuffer } = require('../../buffer/class.js');
const { isNode10, notAChunk, streamError } = require('../base.js');

/** @import { Parts } from '../readable-state.js' */

class Source {
  /** `_read` has been called, and is not called again until something is pushed. */
  owesAnswer = false;
  /** Events are put off while `_read` is on the stack, and until it has first been called. */
  mustNotEmit = true;
  isPrefetching = false;

  /** @type {Parts} */
  #parts;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
  }

  /** Calls `_read`, if the stream is in a state to be asked, and says whether it pushed at once. */
  ask() {
    const { backlog, life, notifier, stream } = this.#parts;
    const isInService = life.constructed && (isNode10 || !(life.destroyed || life.errored));
    if (!isInService || backlog.isComplete || this.owesAnswer) return false;
    notifier.isArmed ||= backlog.size === 0;
    this.owesAnswer = this.mustNotEmit = true;
    try {
      stream._read(backlog.capacity);
    } catch (error) {
      if (isNode10) throw error;
      life.fail(error);
    }
    this.mustNotEmit = false;
    return !this.owesAnswer;
  }

  /** From the next tick on, asks for as long as there is room and each answer comes at once. */
  prefetch() {
    if (this.isPrefetching || (this.owesAnswer && !isNode10) || !this.#parts.life.constructed) return;
    this.isPrefetching = true;
    nextTick(Source.#askWhileGrowing, this);
  }

  /** @param {Source} source */
  static #askWhileGrowing(source) {
    const { backlog, flow, stream } = source.#parts;
    for (let size = -1; size !== backlog.size && !backlog.isComplete && !source.owesAnswer;) {
      size = backlog.size;
      if (size < backlog.capacity || (size === 0 && flow.isOn)) stream.read(0);
    }
    source.isPrefetching = false;
  }

  /** @type {(value: any, encoding?: string) => boolean} */
  push(value, encoding) {
    if (value === null) return this.#complete();
    const { backlog, life } = this.#parts;
    let chunk = backlog.holdsObjects ? value : this.#chunkOf(value, encoding);
    if (chunk === null) return this.#refuse(notAChunk(value));
    if (backlog.holdsObjects || chunk.length > 0) {
      if (backlog.isComplete) return this.#refuse(streamError('ERR_STREAM_PUSH_AFTER_EOF'));
      if (life.destroyed || life.errored) return false;
      const needsDecoding = backlog.decoder !== null && (backlog.holdsObjects ? !encoding : typeof chunk !== 'string');
      if (needsDecoding) chunk = backlog.decoder.write(chunk);
    }
    // An empty chunk, or a part of a character, is an answer too.
    this.owesAnswer = false;
    if (backlog.holdsObjects || chunk.length > 0) this.#pass(chunk, 'back');
    this.prefetch();
    return backlog.expectsMore();
  }

  /** @type {(value: any, encoding?: string) => boolean} */
  unshift(value, encoding) {
    if (value === null) return this.#complete();
    const { backlog, endEmitted, life } = this.#parts;
    let chunk = backlog.holdsObjects ? value : this.#chunkOf(value, encoding);
    if (chunk === null) return this.#refuse(notAChunk(value));
    // What is put back bypasses the decoder, which may be in the middle of a later character.
    if (typeof value === 'string' && chunk !== value && backlog.encoding) chunk = chunk.toString(backlog.encoding);
    if (backlog.holdsObjects || chunk.length > 0) {
      if (endEmitted) return this.#refuse(streamError('ERR_STREAM_UNSHIFT_AFTER_END_EVENT'));
      if (life.destroyed || life.errored) return false;
      this.#pass(chunk, 'front');
      this.prefetch();
    }
    return backlog.expectsMore();
  }

  /**
   * A buffer, or text that is in the stream's encoding already. Null if the value is neither text nor bytes.
   * @type {(value: unknown, encoding?: string) => any}
   */
  #chunkOf(value, encoding) {
    if (ArrayBuffer.isView(value)) return asBuffer(value);
    if (typeof value !== 'string') return value === undefined ? '' : null;
    encoding ||= this.#parts.defaultEncoding;
    return encoding === this.#parts.backlog.encoding ? value : Buffer.from(value, encoding);
  }

  /** @param {Error} error */
  #refuse(error) {
    this.#parts.life.fail(error);
    return false;
  }

  /**
   * A chunk skips the backlog if a listener is waiting for it.
   * @type {(chunk: unknown, end: 'back' | 'front') => void}
   */
  #pass(chunk, end) {
    const { backlog, flow, notifier, stream } = this.#parts;
    if (flow.isOn && backlog.size === 0 && !this.mustNotEmit && (isNode10 || stream._events.data !== undefined)) {
      this.#parts.awaitDrainWriters?.clear();
      flow.emit(chunk);
    } else {
      backlog.add(chunk, end);
      if (notifier.isArmed) notifier.schedule();
    }
  }

  #complete() {
    const { backlog, notifier } = this.#parts;
    this.owesAnswer = false;
    if (!backlog.isComplete) {
      backlog.complete();
      notifier.noteCompletion(this.mustNotEmit);
    }
    return false;
  }
}

module.exports = { Source };
