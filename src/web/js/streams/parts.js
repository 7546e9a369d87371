'use strict';

// What both ends of https://streams.spec.whatwg.org/ are made of.

const { markHandled } = require('native:engine');
const { Fifo } = require('../fifo.js');
const { defineInterface, toDictionary } = require('../webidl.js');

/** @typedef {{ highWaterMark: number, size: (chunk: any) => number }} Strategy */

/** Chunks that wait, and how much more the strategy wants. */
class ChunkQueue {
  #entries = new Fifo();
  #total = 0;

  /** @param {Strategy} strategy */
  constructor(strategy) {
    this.strategy = strategy;
  }

  get isEmpty() {
    return this.#entries.length === 0;
  }

  get desiredSize() {
    return this.strategy.highWaterMark - this.#total;
  }

  /** @type {(chunk: unknown, size: number) => void} */
  push(chunk, size) {
    if (!(size >= 0 && size < Infinity)) {
      throw new RangeError(
        "The return value of a queuing strategy's size function must be a finite, non-NaN, non-negative number",
      );
    }
    this.#entries.push({ chunk, size });
    this.#total += size;
  }

  peek() {
    return this.#entries.peek().chunk;
  }

  shift() {
    const { chunk, size } = this.#entries.shift();
    this.#total = Math.max(this.#total - size, 0);
    return chunk;
  }

  clear() {
    this.#entries.takeAll();
    this.#total = 0;
  }
}

/** A promise such as `closed`, whose rejection nobody has to handle. */
class Status {
  #resolvers = Promise.withResolvers();
  isPending = true;

  /** @returns {Promise<any>} */
  get promise() {
    return this.#resolvers.promise;
  }

  resolve() {
    this.isPending = false;
    this.#resolvers.resolve(undefined);
  }

  /**
   * One that has settled gives way to a rejected one.
   * @param {unknown} reason
   */
  reject(reason) {
    if (!this.isPending) this.#resolvers = Promise.withResolvers();
    this.isPending = false;
    markHandled(this.promise);
    this.#resolvers.reject(reason);
  }
}

/** @type {(given: unknown, usualHighWaterMark: number) => Strategy} */
function toStrategy(given, usualHighWaterMark) {
  const { highWaterMark = usualHighWaterMark, size = () => 1 } = toDictionary(given, 'QueuingStrategy');
  if (typeof size !== 'function') throw new TypeError("A queuing strategy's size property must be a function");
  if (!(+highWaterMark >= 0)) throw new RangeError("A queuing strategy's highWaterMark must be a nonnegative number");
  return { highWaterMark: +highWaterMark, size: (chunk) => +size(chunk) };
}

/**
 * A method of a script's source, sink or transformer, bound to it.
 * @type {(owner: any, name: string) => ((...args: any[]) => any) | undefined}
 */
function methodOf(owner, name) {
  const method = owner[name];
  if (method === undefined) return undefined;
  if (typeof method !== 'function') throw new TypeError(`The ${name} property must be a function or undefined`);
  return (...args) => Reflect.apply(method, owner, args);
}

/** @type {(steps: ((...args: any[]) => unknown) | undefined, ...args: unknown[]) => Promise<any>} */
function promised(steps, ...args) {
  try {
    return Promise.resolve(steps?.(...args));
  } catch (error) {
    return Promise.reject(error);
  }
}

/**
 * Unlike `Promise.resolve`, this takes two microtasks more.
 * @param {Promise<unknown>} promise
 */
const adopting = (promise) => new Promise((resolve) => resolve(promise));

/** @param {string} message */
const refused = (message) => Promise.reject(new TypeError(message));

/** @type {(name: string, size: Function) => Function} */
function strategyClass(name, size) {
  const type = class {
    #highWaterMark;

    /** @param {{ highWaterMark: number }} init */
    constructor(init) {
      if (init?.highWaterMark === undefined) throw new TypeError(`Failed to construct '${name}': no highWaterMark.`);
      this.#highWaterMark = +init.highWaterMark;
    }

    get highWaterMark() {
      return this.#highWaterMark;
    }

    get size() {
      return size;
    }
  };
  defineInterface(Object.defineProperty(type, 'name', { value: name }));
  return type;
}

module.exports = {
  ByteLengthQueuingStrategy: strategyClass('ByteLengthQueuingStrategy', (/** @type {any} */ chunk) => chunk.byteLength),
  ChunkQueue,
  CountQueuingStrategy: strategyClass('CountQueuingStrategy', () => 1),
  Status,
  adopting,
  methodOf,
  promised,
  refused,
  toStrategy,
};
