'use strict';

// The content of a request or a response: https://fetch.spec.whatwg.org/#body-mixin.

const { queueTask } = require('native:host');
const { decode, encode, readBlob } = require('native:net');
const { Blob, bytesOf, isBinary, isBlob, viewOf } = require('./blob.js');

/** @typedef {import('native:net').Bytes} Bytes */
/** @typedef {InstanceType<typeof import('../../../common/js/abort.js').AbortSignal>} AbortSignal */

/** Bytes that can be read once, in a later task. */
class Body {
  used = false;
  /** @type {AbortSignal | null} Aborting it fails the read. */
  signal = null;
  /** @type {object | undefined} */
  #stream;

  /**
   * @param {Bytes} bytes
   * @param {string} type the `Content-Type` that the content implies, or ''
   * @param {(steps: () => void) => void} whenRead runs the steps once a read would have finished
   */
  constructor(bytes, type, whenRead = queueTask) {
    this.bytes = bytes;
    this.type = type;
    this.whenRead = whenRead;
  }

  /**
   * Makes a body of whatever a script passed as one.
   * @param {any} content
   */
  static from(content) {
    if (isBlob(content)) return new Body(bytesOf(content), content.type, readBlob);
    if (isBinary(content)) return new Body(viewOf(content).slice(), '');
    switch (content[Symbol.toStringTag]) {
      case 'FormData': {
        const { blob, type } = require('./form_data.js').toMultipart(content);
        return new Body(bytesOf(blob), type);
      }
      case 'URLSearchParams':
        return new Body(encode(`${content}`), 'application/x-www-form-urlencoded;charset=UTF-8');
      case 'ReadableStream':
        throw require('./body_stream.js').unsupported('A stream as a body');
      default:
        return new Body(encode(`${content}`), 'text/plain;charset=UTF-8');
    }
  }

  clone() {
    return Object.assign(new Body(this.bytes, this.type, this.whenRead), { signal: this.signal });
  }

  stream() {
    return (this.#stream ??= new (require('./body_stream.js').ReadableStream)(this));
  }

  /**
   * @template T
   * @param {(bytes: Bytes) => T} convert
   * @returns {Promise<T>}
   */
  read(convert) {
    this.used = true;
    return new Promise((resolve, reject) => {
      this.signal?.throwIfAborted();
      this.whenRead(() => {
        try {
          this.signal?.throwIfAborted();
          resolve(convert(this.bytes));
        } catch (error) {
          reject(error);
        }
      });
    });
  }
}

/**
 * @param {Bytes} bytes
 * @param {string} type
 */
function parseForm(bytes, type) {
  if (type.startsWith('multipart/form-data')) throw require('./body_stream.js').unsupported('Parsing a multipart body');
  if (!type.startsWith('application/x-www-form-urlencoded')) throw new TypeError('Failed to fetch');
  const form = new (require('./form_data.js').FormData)();
  const { URLSearchParams } = require('../../../common/js/url.js');
  for (const [name, value] of new URLSearchParams(decode(bytes))) form.append(name, value);
  return form;
}

/** @type {Record<string, (bytes: Bytes, type: string) => unknown>} */
const READERS = {
  arrayBuffer: (bytes) => bytes.slice().buffer,
  blob: (bytes, type) => new Blob([bytes], { type: type.split(';', 1)[0] }),
  bytes: (bytes) => bytes.slice(),
  formData: parseForm,
  json: (bytes) => JSON.parse(decode(bytes)),
  text: (bytes) => decode(bytes),
};

/**
 * Gives `Request` or `Response` the members that read its body.
 * @param {Function} type
 * @param {(owner: any) => Body | null} bodyOf
 */
function defineBodyMembers({ name, prototype }, bodyOf) {
  for (const [method, reader] of Object.entries(READERS)) {
    prototype[method] = function () {
      const body = bodyOf(this);
      const convert = (/** @type {Bytes} */ bytes) => reader(bytes, this.headers.get('content-type') ?? '');
      if (body === null) return new Promise((resolve) => resolve(convert(new Uint8Array())));
      if (!body.used) return body.read(convert);
      return Promise.reject(new TypeError(`Failed to execute '${method}' on '${name}': body stream already read`));
    };
  }
  const getters = {
    get body() {
      return bodyOf(this)?.stream() ?? null;
    },
    get bodyUsed() {
      return bodyOf(this)?.used ?? false;
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(getters));
}

/**
 * The body for a `clone()`.
 * @param {Body | null} body
 * @param {'Request' | 'Response'} owner
 */
function cloneBody(body, owner) {
  if (body?.used) throw new TypeError(`Failed to execute 'clone' on '${owner}': ${owner} body is already used`);
  return body?.clone() ?? null;
}

module.exports = { Body, cloneBody, defineBodyMembers };
