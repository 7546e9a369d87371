'use strict';
// What a readable stream has been given and has not yet handed on. It emits nothing and knows nothing of ticks.

const { Fifo } = require('../../../../../web/js/fifo.js');
const { Buffer, FastBuffer } = require('../../buffer/class.js');
const { isNode10 } = require('../base.js');

const LARGEST_READ = 2 ** 30;

class Backlog {
  chunks = new Fifo();
  /** In bytes, characters or objects. */
  size = 0;
  /** The source has said that no more will come. */
  isComplete = false;
  /** @type {any} */
  decoder = null;
  /** @type {string | null} */
  encoding = null;

  /**
   * @param {boolean} holdsObjects
   * @param {number} capacity The high-water mark.
   */
  constructor(holdsObjects, capacity) {
    this.holdsObjects = holdsObjects;
    this.capacity = capacity;
  }

  /** With a capacity of 0, one chunk still fits. */
  expectsMore() {
    return !this.isComplete && (this.size < this.capacity || this.size === 0);
  }

  /**
   * A read of more than the capacity could never be served, so the capacity grows to the next power of two.
   * @param {number} size
   */
  growTo(size) {
    if (size > LARGEST_READ) throw require('../../errors.js').ERR_OUT_OF_RANGE('size', '<= 1GiB', size);
    this.capacity = 2 ** (32 - Math.clz32(size - 1));
  }

  /**
   * Holds text from now on, starting with what is here.
   * @param {string} encoding
   */
  decodeAs(encoding) {
    const { StringDecoder } = require('../../string_decoder.js');
    const decoder = (this.decoder = new StringDecoder(encoding));
    this.encoding = decoder.encoding;
    const text = this.chunks.takeAll().reduce((all, chunk) => all + decoder.write(chunk), '');
    if (text) this.chunks.push(text);
    this.size = text.length;
  }

  /** @type {(chunk: any, end: 'back' | 'front') => void} */
  add(chunk, end) {
    this.size += this.holdsObjects ? 1 : chunk.length;
    if (end === 'back') this.chunks.push(chunk);
    else this.chunks.unshift(chunk);
  }

  complete() {
    const partialCharacter = this.decoder?.end();
    if (partialCharacter) this.add(partialCharacter, 'back');
    this.isComplete = true;
  }

  /**
   * How much a read would get now. One that asks for too much gets nothing while more may come.
   * @param {number} wanted NaN for whatever there is.
   * @param {boolean | null} isFlowing
   */
  portion(wanted, isFlowing) {
    const { size } = this;
    if (size === 0 || wanted <= 0) return 0;
    if (this.holdsObjects) return 1;
    if (Number.isNaN(wanted)) {
      const joinsChunks = !isFlowing && (isNode10 || this.decoder !== null);
      return joinsChunks ? size : this.chunks.peek().length;
    }
    return wanted <= size || this.isComplete ? Math.min(wanted, size) : 0;
  }

  /** @param {number} size A portion, and not 0. */
  take(size) {
    const { chunks } = this;
    this.size -= size;
    if (this.holdsObjects || chunks.peek().length === size) return chunks.shift();
    const parts = [];
    let excess = -size;
    while (excess < 0) excess += parts[parts.push(chunks.shift()) - 1].length;
    if (excess > 0) {
      const last = parts.pop();
      parts.push(last.slice(0, -excess));
      chunks.unshift(last.slice(-excess));
    }
    if (parts.length === 1) return parts[0];
    return parts[0] instanceof FastBuffer ? Buffer.concat(parts) : parts.join('');
  }
}

module.exports = { Backlog };
