'use strict';

// A response's body, which arrives after its headers. In an explored run it may come late, and in pieces.

const { queueTask } = require('native:page');
const { abandonBody, awaitBody, awaitWholeBody, bodyDoes, expectBody, noteChunksSeen } = require('native:net');

/** @typedef {import('native:net').Bytes} Bytes */

/**
 * Where a body is cut in two: inside a character if one has several bytes, since that is what readers get wrong.
 * @param {Bytes} bytes
 */
function cutOf(bytes) {
  const inCharacter = bytes.findIndex((byte) => (byte & 0xc0) === 0x80);
  return inCharacter > 0 ? inCharacter : bytes.length >> 1;
}

class ArrivingBody {
  #handle;
  #url;
  #bytes;
  /** @type {(() => void)[] | null} The reads that wait, until the body has come. */
  #reads = [];

  /**
   * Call in the task that delivers the headers.
   * @param {{ method: string, url: string }} request
   * @param {Bytes} bytes
   */
  constructor({ method, url }, bytes) {
    this.#handle = expectBody(method, url);
    this.#url = url;
    this.#bytes = bytes;
  }

  /**
   * Runs the steps in a task, once more of the body is there.
   * @param {() => void} steps
   */
  next(steps) {
    awaitBody(this.#handle, steps);
  }

  /**
   * The same for a read by a response or by one of its clones, which all wait for one arrival.
   * @param {() => void} steps
   */
  whenRead(steps) {
    const reads = this.#reads;
    if (reads === null) return void queueTask(steps, 'body');
    if (reads.push(steps) > 1) return;
    awaitWholeBody(this.#handle, () => {
      this.#reads = null;
      for (const other of reads.slice(1)) this.whenRead(other);
      steps();
    });
  }

  /** The script aborts the request. */
  abandon() {
    if (this.#reads !== null) abandonBody(this.#handle);
  }

  /**
   * Whether a server sends the body in the unusual way that `words` say.
   * @param {string} words
   */
  does(words) {
    return this.#url.startsWith('http') && bodyDoes(this.#handle, words);
  }

  firstChunkSize() {
    const { length } = this.#bytes;
    return length > 1 && this.does('comes in two chunks') ? cutOf(this.#bytes) : length;
  }

  /** The script can tell where the chunks begin and end, which no search can try in every way. */
  noteChunksSeen() {
    if (!this.#url.startsWith('data:') && this.#bytes.length > 0) noteChunksSeen();
  }
}

module.exports = { ArrivingBody };
