'use strict';

// https://w3c.github.io/FileAPI/#APIASynch

const { cancel, readBlob } = require('native:net');
const { decode } = require('native:text');
const { fire } = require('../../../web/js/dispatch.js');
const { DOMException } = require('../../../web/js/dom_exception.js');
const { EventTarget } = require('../../../web/js/event_target.js');
const { defineHandlers } = require('../../../web/js/handlers.js');
const { defineInterface } = require('../../../web/js/webidl.js');
const { bytesOf, isBlob } = require('../../../web/js/blob.js');
const { charsetOf } = require('../../../web/js/fetch/http.js');
const { PROGRESS_EVENTS, progressEvent } = require('./progress_event.js');

/** @typedef {import('native:net').Bytes} Bytes */

const STATES = { EMPTY: 0, LOADING: 1, DONE: 2 };
const { EMPTY, LOADING, DONE } = STATES;

class FileReader extends EventTarget {
  #state = EMPTY;
  /** @type {string | ArrayBuffer | null} */
  #result = null;
  /** @type {Error | null} */
  #error = null;
  /** @type {number | undefined} The step under way. A listener that aborts or reads again changes it. */
  #step;

  get readyState() {
    return this.#state;
  }

  get result() {
    return this.#result;
  }

  get error() {
    return this.#error;
  }

  /** @param {unknown} blob */
  readAsArrayBuffer(blob) {
    this.#read('readAsArrayBuffer', blob, (bytes) => bytes.slice().buffer);
  }

  /** @param {unknown} blob */
  readAsBinaryString(blob) {
    this.#read('readAsBinaryString', blob, (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  }

  /** @param {unknown} blob */
  readAsDataURL(blob) {
    this.#read('readAsDataURL', blob, (bytes, type) => {
      return `data:${type || 'application/octet-stream'};base64,${bytes.toBase64()}`;
    });
  }

  /**
   * @param {unknown} blob
   * @param {string} [encoding]
   */
  readAsText(blob, encoding = undefined) {
    this.#read('readAsText', blob, (bytes, type) => decode(bytes, `${encoding ?? charsetOf(type)}`));
  }

  abort() {
    if (this.#step === undefined) return;
    cancel(this.#step);
    this.#step = undefined;
    this.#state = DONE;
    this.#error = new DOMException('An ongoing operation was aborted, typically with a call to abort().', 'AbortError');
    fire(this, progressEvent('abort'));
    if (this.#state !== LOADING) fire(this, progressEvent('loadend'));
  }

  /**
   * @param {string} method
   * @param {unknown} blob
   * @param {(bytes: Bytes, type: string) => string | ArrayBuffer} convert
   */
  #read(method, blob, convert) {
    const failed = `Failed to execute '${method}' on 'FileReader'`;
    if (!isBlob(blob)) throw new TypeError(`${failed}: parameter 1 is not of type 'Blob'.`);
    if (this.#state === LOADING) {
      throw new DOMException(`${failed}: The object is already busy reading Blobs.`, 'InvalidStateError');
    }
    this.#state = LOADING;
    this.#result = this.#error = null;
    const bytes = bytesOf(blob);
    // Chromium learns the size in one task, and gets the bytes in another.
    this.#step = readBlob(() => {
      this.#step = readBlob(() => this.#finish(bytes.length, convert(bytes, blob.type)));
      fire(this, progressEvent('loadstart', 0, bytes.length, true));
    });
  }

  /**
   * @param {number} size
   * @param {string | ArrayBuffer} result
   */
  #finish(size, result) {
    const step = this.#step;
    if (size > 0) fire(this, progressEvent('progress', size, size));
    if (this.#step !== step) return;
    this.#step = undefined;
    this.#state = DONE;
    this.#result = result;
    fire(this, progressEvent('load', size, size, true));
    if (this.#state !== LOADING) fire(this, progressEvent('loadend', size, size, true));
  }
}

defineHandlers(FileReader.prototype, PROGRESS_EVENTS);
defineInterface(FileReader, STATES);

module.exports = { FileReader };
