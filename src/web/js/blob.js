'use strict';

// https://w3c.github.io/FileAPI/

const { readBlob } = require('host:fetch');
const { classOf } = require('native:inspect');
const { decode, encode } = require('native:text');
const {
  cloneAs,
  defineInterface,
  isObject,
  requireArguments,
  shareBrand,
  toDictionary,
  toSequence,
} = require('./webidl.js');

/** @typedef {import('native:text').Bytes} Bytes */

/**
 * A blob's own bytes, which must not be changed or handed to a script.
 * @type {(blob: Blob) => Bytes}
 */
let bytesOf;

/** @type {(blob: Blob) => string} */
let typeOf;

/** @type {(value: unknown) => value is Blob} */
let isBlob;

/** @param {unknown} value */
function isBinary(value) {
  return classOf(value) === 'ArrayBuffer' || ArrayBuffer.isView(value);
}

/**
 * The bytes of a blob, buffer or view, without a copy; or the UTF-8 of anything else as a string.
 * @param {any} part
 * @returns {Bytes}
 */
function viewOf(part) {
  if (isBlob(part)) return bytesOf(part);
  if (!isBinary(part)) return encode(`${part}`);
  if (classOf(part) === 'ArrayBuffer') return new Uint8Array(part);
  return new Uint8Array(/** @type {ArrayBuffer} */ (part.buffer), part.byteOffset, part.byteLength);
}

/** @param {Bytes[]} chunks */
function concatenate(chunks) {
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/**
 * @template T
 * @param {() => T} convert
 * @returns {Promise<T>}
 */
function read(convert) {
  return new Promise((resolve) => readBlob(() => resolve(convert())));
}

class Blob {
  #bytes;
  #type;

  static {
    /** @type {(blob: object) => any} */
    const foreign = shareBrand(this, (blob) => (#bytes in blob ? { bytes: blob.#bytes, type: blob.#type } : undefined));
    bytesOf = (blob) => (#bytes in blob ? blob.#bytes : foreign(blob)?.bytes);
    typeOf = (blob) => (#type in blob ? blob.#type : foreign(blob).type);
    isBlob = /** @type {any} */ (
      (/** @type {any} */ value) => isObject(value) && bytesOf(/** @type {Blob} */ (value)) !== undefined
    );
  }

  /**
   * @param {Iterable<unknown>} [parts]
   * @param {unknown} [options]
   */
  constructor(parts = [], options = undefined) {
    this.#bytes = concatenate(toSequence(parts).map(viewOf));
    const { type = '' } = toDictionary(options, 'BlobPropertyBag');
    this.#type = /^[ -~]*$/.test(`${type}`) ? `${type}`.toLowerCase() : '';
  }

  get size() {
    return bytesOf(this).length;
  }

  get type() {
    return typeOf(this);
  }

  slice(start = 0, end = Infinity, type = '') {
    return new Blob([bytesOf(this).subarray(start, end)], { type });
  }

  text() {
    return read(() => decode(bytesOf(this)));
  }

  arrayBuffer() {
    return read(() => bytesOf(this).slice().buffer);
  }

  bytes() {
    return read(() => bytesOf(this).slice());
  }

  stream() {
    const { Body } = require('./fetch/body.js');
    return Body.from(this).stream();
  }

  [cloneAs]() {
    const file = this instanceof File ? { name: this.name, lastModified: this.lastModified } : {};
    return ['web/js/blob.js', { bytes: bytesOf(this), type: this.#type, ...file }];
  }
}

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {Iterable<unknown>} parts
   * @param {string} name
   * @param {any} [options]
   */
  constructor(parts, name, options = undefined) {
    requireArguments(arguments.length, 2, "construct 'File'");
    super(parts, options);
    this.#name = `${name}`;
    this.#lastModified = Math.trunc(+(options?.lastModified ?? Date.now())) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }
}

/** @param {{ bytes: Bytes, type: string, name?: string, lastModified?: number }} state */
function revive(state) {
  return state.name === undefined ? new Blob([state.bytes], state) : new File([state.bytes], state.name, state);
}

defineInterface(Blob);
defineInterface(File);

module.exports = {
  Blob,
  File,
  bytesOf,
  concatenate,
  isBinary,
  isBlob,
  revive,
  viewOf,
};
