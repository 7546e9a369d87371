'use strict';

// The content of a request or a response: https://fetch.spec.whatwg.org/#body-mixin.

const { readBlob } = require('host:fetch');
const { queueTask } = require('native:host');
const { decode, encode } = require('native:text');
const { unsupported } = require('../webidl.js');
const { Blob, bytesOf, isBinary, isBlob, viewOf } = require('../blob.js');

/** @typedef {import('native:text').Bytes} Bytes */
/** @typedef {InstanceType<typeof import('../abort.js').AbortSignal>} AbortSignal */

/**
 * @typedef {object} Arrival
 * @property {() => number} firstChunkSize
 * @property {(steps: () => void) => void} next Runs the steps when more has come.
 * @property {() => void} noteChunksSeen
 * @property {() => void} abandon
 */

const streams = () => require('../streams/readable.js');

/** Bytes that can be read once: in a later task, or from a stream if a script gave one or asked for one. */
class Body {
  /** @type {AbortSignal | null} Aborting it fails the read. */
  signal = null;
  /** @type {Arrival | undefined} Present if the content comes from outside, and so perhaps in chunks. */
  arrival;
  /** The content is only in a script's stream. */
  isStreamed = false;
  #used = false;
  /** @type {InstanceType<typeof import('../streams/readable.js').ReadableStream> | undefined} */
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
        return Body.#of(content);
      default:
        return new Body(encode(`${content}`), 'text/plain;charset=UTF-8');
    }
  }

  /** @param {any} stream */
  static #of(stream) {
    const body = Object.assign(new Body(new Uint8Array(), ''), { isStreamed: true });
    body.#stream = stream;
    if (!body.isUsable) throw new TypeError('The body stream must not be disturbed or locked');
    return body;
  }

  get used() {
    return this.#used || (this.#stream !== undefined && streams().sourceOf(this.#stream).isDisturbed);
  }

  set used(used) {
    this.#used = used;
  }

  get isUsable() {
    return !this.used && !this.#stream?.locked;
  }

  /** @returns {Body} */
  clone() {
    const { signal, arrival } = this;
    if (!this.isStreamed) return Object.assign(new Body(this.bytes, this.type, this.whenRead), { signal, arrival });
    const [own, other] = this.stream().tee();
    this.#stream = own;
    return Body.#of(other);
  }

  stream() {
    const isAtHand = this.whenRead === queueTask;
    const feed = isAtHand ? undefined : this.#feed.bind(this);
    this.#stream ??= require('./body_stream.js').streamOf(this.bytes, feed, this.arrival?.abandon.bind(this.arrival));
    if (this.#used && !this.#stream.locked) this.#stream.getReader();
    return this.#stream;
  }

  /** @type {import('./body_stream.js').Feed} */
  #feed(deliver, fail) {
    const { arrival, bytes } = this;
    arrival?.noteChunksSeen();
    const cut = arrival?.firstChunkSize() ?? bytes.length;
    const deliverFirst = () => {
      const isLast = cut === bytes.length;
      if (!isLast)
        this.#arrive(
          () => deliver(bytes.slice(cut), true),
          fail,
          (steps) => arrival?.next(steps),
        );
      deliver(bytes.slice(0, cut), isLast);
    };
    this.#arrive(deliverFirst, fail);
  }

  /** @type {(deliver: () => void, fail: (reason: unknown) => void, wait?: (steps: () => void) => void) => void} */
  #arrive(deliver, fail, wait = this.whenRead) {
    const { signal } = this;
    if (signal?.aborted) return fail(signal.reason);
    const withdraw = signal && require('../abort.js').whenAborted(signal, () => fail(signal.reason));
    wait(() => {
      withdraw?.();
      if (!signal?.aborted) deliver();
    });
  }

  /**
   * @template T
   * @param {(bytes: Bytes) => T} convert
   * @returns {Promise<T>}
   */
  read(convert) {
    this.#used = true;
    return new Promise((resolve, reject) => {
      /** @param {Bytes} bytes */
      function deliver(bytes) {
        try {
          resolve(convert(bytes));
        } catch (error) {
          reject(error);
        }
      }
      if (!this.isStreamed) return this.#arrive(() => deliver(this.bytes), reject);
      const source = streams().sourceOf(this.#stream);
      require('./body_stream.js').readAll(source, (bytes) => this.whenRead(() => deliver(bytes)), reject);
    });
  }
}

/**
 * @param {Bytes} bytes
 * @param {string} type
 */
function parseForm(bytes, type) {
  if (type.startsWith('multipart/form-data')) throw unsupported('parsing a multipart body');
  if (!type.startsWith('application/x-www-form-urlencoded')) throw new TypeError('Failed to fetch');
  const form = new (require('./form_data.js').FormData)();
  const { URLSearchParams } = require('../url.js');
  for (const [name, value] of new URLSearchParams(decode(bytes)).entries()) form.append(name, value);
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
      if (body.isUsable) return body.read(convert);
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
  if (body && !body.isUsable)
    throw new TypeError(`Failed to execute 'clone' on '${owner}': ${owner} body is already used`);
  return body?.clone() ?? null;
}

module.exports = { Body, cloneBody, defineBodyMembers };
