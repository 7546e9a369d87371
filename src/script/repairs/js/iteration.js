'use strict';
// Async iteration as V8 does it. The engine still runs `for await` and `yield*`, but over these go-betweens.

const { then } = require('native:engine');
const { promiseState } = require('native:inspect');
const { dialect, settleAtOnce } = require('native:repairs');

const { apply } = Reflect;
const isNode10 = dialect === 'Node10';

/** @typedef {{ next: Function, return?: Function, throw?: Function }} AnyIterator */

/**
 * The promise that `await value` waits for.
 * @type {(value: unknown) => Promise<any>}
 */
const promiseFor = isNode10 ? (value) => new Promise((resolve) => resolve(value)) : Promise.resolve.bind(Promise);

/** @type {(value: unknown) => boolean} */
const isObject = (value) => Object(value) === value;

/** @type {(result: any) => any} */
function checkResult(result) {
  if (isObject(result)) return result;
  throw new TypeError(`Iterator result ${String(result)} is not an object`);
}

/** Gets a value past an `await` that V8 does not have. `async-generators.js` takes it out of the generator's answer. */
class Unawaited {
  /** @param {unknown} value */
  constructor(value) {
    this.value = value;
  }
}

/** A synchronous iterator, with its values awaited. */
class AsyncFromSync {
  #iterator;
  #next;

  /** @param {AnyIterator} iterator */
  constructor(iterator) {
    this.#iterator = iterator;
    this.#next = iterator.next;
  }

  /** @param {unknown[]} args */
  next(...args) {
    return this.#step(() => apply(this.#next, this.#iterator, args), !isNode10);
  }

  /** @param {unknown[]} args */
  return(...args) {
    const method = this.#iterator.return;
    if (!method) return Promise.resolve({ value: args[0], done: true });
    return this.#step(() => apply(method, this.#iterator, args), false);
  }

  /** @param {unknown[]} args */
  throw(...args) {
    const method = this.#iterator.throw;
    if (method) return this.#step(() => apply(method, this.#iterator, args), !isNode10);
    if (isNode10) return Promise.reject(args[0]);
    this.#close();
    return Promise.reject(new TypeError("The iterator does not provide a 'throw' method"));
  }

  /** @type {(call: () => unknown, closesOnFailure: boolean) => Promise<unknown>} */
  #step(call, closesOnFailure) {
    let done = false;
    /** @param {unknown} error */
    const fail = (error) => {
      if (closesOnFailure && !done) this.#close();
      throw error;
    };
    try {
      const result = checkResult(call());
      done = Boolean(result.done);
      return then(promiseFor(result.value), (value) => ({ value, done }), fail);
    } catch (error) {
      return new Promise(() => fail(error));
    }
  }

  #close() {
    try {
      this.#iterator.return?.();
    } catch {
      // The failure that closes it is the one to report.
    }
  }
}

/** @type {(iterable: any) => AnyIterator} */
function open(iterable) {
  const asyncMethod = iterable[Symbol.asyncIterator];
  const method = asyncMethod ?? iterable[Symbol.iterator];
  if (typeof method !== 'function') throw new TypeError(`${typeof iterable} is not async iterable`);
  const iterator = apply(method, iterable, []);
  if (!isObject(iterator)) throw new TypeError('Result of the Symbol.asyncIterator method is not an object');
  return asyncMethod ? iterator : new AsyncFromSync(iterator);
}

/** One run of a `for await` loop. The engine finds no `return` on it, and the code around the loop closes it. */
class Loop {
  /** @type {any} */
  #iterator;
  /** @type {any} */
  #next;
  /** @type {Promise<unknown> | undefined} */
  #answer;
  #isLeft = false;
  #hasEndedRound = true;
  /** Node 10 takes a round that `continue` has ended for one that left the loop, until the next round ends. */
  #wasContinued = false;
  /** @type {[unknown] | undefined} */
  #failure;

  /** @param {unknown} iterable */
  over(iterable) {
    this.#iterator = open(iterable);
    this.#next = this.#iterator.next;
    return this;
  }

  [Symbol.asyncIterator]() {
    return this;
  }

  next() {
    this.#wasContinued = isNode10 && !this.#hasEndedRound;
    this.#hasEndedRound = false;
    this.#answer = undefined;
    return (this.#answer = promiseFor(apply(this.#next, this.#iterator, [])));
  }

  endRound() {
    this.#hasEndedRound = true;
  }

  /** The engine looks for this when the loop ends before the iterator, even if `next` has failed. */
  get return() {
    const [state, result] = this.#answer ? promiseState(this.#answer) : [];
    this.#isLeft = state === 1 && isObject(result);
    return undefined;
  }

  /** @param {unknown} error */
  fail(error) {
    this.#failure ??= [error];
  }

  /** @param {unknown} result */
  check(result) {
    checkResult(result);
  }

  /** Yields what must be awaited, if anything, and then throws the first failure. */
  *close() {
    try {
      const method = this.#isLeft || this.#wasContinued ? this.#iterator.return : undefined;
      if (method !== undefined && method !== null) yield promiseFor(apply(method, this.#iterator, []));
    } catch (error) {
      this.fail(error);
    }
    if (this.#failure) throw this.#failure[0];
  }
}

/**
 * What `yield*` awaits in place of an inner iterator's answer. It resumes the generator in the microtask that V8 would.
 * @type {(answer: unknown, isReturn: boolean) => Promise<unknown>}
 */
function relay(answer, isReturn) {
  const { promise, resolve, reject } = Promise.withResolvers();
  /** @param {unknown} error */
  const fail = (error) => settleAtOnce(reject, error, 1);
  /** @param {any} result */
  const pass = (result) => {
    const { done, value } = checkResult(result);
    // Node 10 awaits each value that it passes on. QuickJS awaits the one that ends a `return()`.
    if (isNode10 && !done) then(promiseFor(value), (value) => settleAtOnce(resolve, { value, done }, 1), fail);
    else if (isReturn && done) settleAtOnce(resolve, { value: new Unawaited(value), done }, 2);
    else settleAtOnce(resolve, { value, done }, 1);
  };
  const passOrFail = (/** @type {unknown} */ result) => {
    try {
      pass(result);
    } catch (error) {
      fail(error);
    }
  };
  then(promiseFor(answer), passOrFail, fail);
  return promise;
}

/** The awaits that the engine has begun since `resumeWithReturn` resumed it, and that Node 10 does not have. */
let surplusAwaits = 0;

/**
 * Ends the `await` of the value that a generator in `yield*` is to return.
 * @type {(resolve: (value: unknown) => void, value: unknown) => void}
 */
function resumeWithReturn(resolve, value) {
  surplusAwaits = 0;
  settleAtOnce(resolve, value, 1);
  settleAtOnce(() => {}, undefined, surplusAwaits);
}

/** @type {(iterable: unknown) => object} */
function delegate(iterable) {
  const iterator = open(iterable);
  /** @type {(method: Function | undefined, isReturn: boolean) => Function | undefined} */
  const forward = (method, isReturn) => {
    if (typeof method !== 'function') return method;
    return (/** @type {unknown[]} */ ...args) => {
      const answer = apply(method, iterator, args);
      // Without an argument, `return` only closes an iterator that has no `throw`.
      if (args.length === 0) return promiseFor(answer);
      return isReturn || isNode10 ? relay(answer, isReturn) : answer;
    };
  };
  const between = {
    [Symbol.asyncIterator]: () => between,
    next: forward(iterator.next, false),
    get throw() {
      return forward(iterator.throw, false);
    },
    get return() {
      const method = forward(iterator.return, true);
      if (isNode10 && !method) surplusAwaits++;
      return method;
    },
  };
  return between;
}

module.exports = { Loop, Unawaited, checkResult, delegate, isObject, open, promiseFor, resumeWithReturn };
