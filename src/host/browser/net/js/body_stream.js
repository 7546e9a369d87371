'use strict';

// `response.body`: a stream of one chunk, for a reader or `for await`. The rest of the Streams API is missing.

const { DOMException } = require('../../../common/js/dom_exception.js');
const { defineInterface } = require('../../../common/js/webidl.js');

/** @typedef {InstanceType<typeof import('./body.js').Body>} Body */

/** @param {string} what */
function unsupported(what) {
  return new DOMException(`${what} is not supported by renderloop.`, 'NotSupportedError');
}

class ReadableStream {
  #body;
  #locked = false;

  /** @param {Body} body */
  constructor(body) {
    this.#body = body;
  }

  get locked() {
    return this.#locked;
  }

  async cancel() {
    this.#body.used = true;
  }

  getReader() {
    if (this.#locked) throw new TypeError("Failed to execute 'getReader' on 'ReadableStream': the stream is locked");
    this.#locked = true;
    return {
      read: () => this.#read(),
      cancel: () => this.cancel(),
      releaseLock: () => void (this.#locked = false),
    };
  }

  pipeThrough() {
    throw unsupported('ReadableStream.pipeThrough');
  }

  pipeTo() {
    throw unsupported('ReadableStream.pipeTo');
  }

  tee() {
    throw unsupported('ReadableStream.tee');
  }

  [Symbol.asyncIterator]() {
    return { next: this.getReader().read };
  }

  #read() {
    const end = { done: true, value: undefined };
    if (this.#body.used) return Promise.resolve(end);
    return this.#body.read((bytes) => (bytes.length > 0 ? { done: false, value: bytes.slice() } : end));
  }
}

defineInterface(ReadableStream);

module.exports = { ReadableStream, unsupported };
