'use strict';

// https://fetch.spec.whatwg.org/#headers-class

const { definePairIteration } = require('../pairs.js');
const { defineInterface, isObject, toSequence } = require('../webidl.js');
const { isToken } = require('./http.js');

/**
 * Makes the headers immutable, as those of a fetched response are.
 * @type {(headers: Headers) => Headers}
 */
let seal;

/** @type {(headers: Headers) => Headers} */
let copyHeaders;

/**
 * @param {unknown} name
 * @param {string} method
 */
function toName(name, method) {
  if (!isToken(`${name}`)) throw new TypeError(`Failed to execute '${method}' on 'Headers': Invalid name`);
  return `${name}`.toLowerCase();
}

/**
 * @param {unknown} value
 * @param {string} method
 */
function toValue(value, method) {
  const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\n\r\u0100-\uffff]/.test(text))
    throw new TypeError(`Failed to execute '${method}' on 'Headers': Invalid value`);
  return text;
}

class Headers {
  /** @type {Map<string, string[]>} */
  #values = new Map();
  #sealed = false;

  static {
    seal = (headers) => {
      headers.#sealed = true;
      return headers;
    };
    copyHeaders = (headers) => (headers.#sealed ? seal(new Headers(headers)) : new Headers(headers));
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    if (init === undefined) return;
    if (!isObject(init)) throw new TypeError("Failed to construct 'Headers': The provided value is not a record.");
    for (const pair of Symbol.iterator in init ? toSequence(init).map(toSequence) : Object.entries(init)) {
      if (pair.length !== 2) throw new TypeError("Failed to construct 'Headers': Invalid value");
      this.append(pair[0], pair[1]);
    }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  append(name, value) {
    const key = toName(name, 'append');
    const text = toValue(value, 'append');
    const values = this.#writable('append').get(key) ?? [];
    values.push(text);
    this.#values.set(key, values);
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    this.#writable('set').set(toName(name, 'set'), [toValue(value, 'set')]);
  }

  /** @param {string} name */
  delete(name) {
    this.#writable('delete').delete(toName(name, 'delete'));
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(toName(name, 'get'))?.join(', ') ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(toName(name, 'has'));
  }

  getSetCookie() {
    return [...(this.#values.get('set-cookie') ?? [])];
  }

  /** @returns {IterableIterator<[string, string]>} */
  *entries() {
    for (const name of [...this.#values.keys()].sort()) {
      const values = this.#values.get(name);
      if (values === undefined) continue;
      for (const value of name === 'set-cookie' ? values : [values.join(', ')]) yield [name, value];
    }
  }

  /** @param {string} method */
  #writable(method) {
    if (this.#sealed) throw new TypeError(`Failed to execute '${method}' on 'Headers': Headers are immutable`);
    return this.#values;
  }
}

definePairIteration(Headers.prototype);
defineInterface(Headers);

module.exports = { Headers, copyHeaders, seal };
