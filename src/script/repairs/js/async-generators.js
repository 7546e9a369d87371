'use strict';
// QuickJS loses requests that are queued on an async generator when it finishes: their promises never settle.
// So the engine is given one request at a time, and the rest wait here.
//
// The order is still the standard one. A generator answers only at the end of a call or of a microtask, and the next
// request is passed on right then, without a microtask of its own.

const { afterEachMicrotask, isPending, markHandled, then } = require('native:engine');
const { classOf, promiseState } = require('native:inspect');
const { dialect, isDelegating } = require('native:repairs');

const { apply } = Reflect;

/** @typedef {{ method: Function, value: unknown, result: PromiseWithResolvers<unknown>, next?: Request }} Request */

/** @type {WeakMap<object, Line>} */
const lines = new WeakMap();

/** @type {Set<Line>} The lines in which a request waits, or waits for its answer. */
const busy = new Set();

/** @type {((generator: object | undefined) => void) | undefined} */
let observe;

class Line {
  /** @type {Promise<unknown> | undefined} The engine's promise for the latest request that it was given. */
  answer;
  /** @type {Request | undefined} Whose answer that is, if it had to wait. */
  served;
  /** @type {Request | undefined} */
  first;
  /** @type {Request | undefined} */
  last;
  /** @type {object | undefined} Set only while the line is busy. */
  generator;
  isCalling = false;
  /** A `return` has gone through `yield*`, so any later answer may hold an `Unawaited`. */
  hasLeftDelegate = false;

  get isFree() {
    return !this.isCalling && (this.answer === undefined || !isPending(this.answer));
  }

  /**
   * @param {object} generator
   * @param {Function} method
   * @param {unknown} value
   */
  request(generator, method, value) {
    const isFirst = this.generator === undefined && this.isFree;
    if (isFirst && !this.hasLeftDelegate && !(method === finish && isDelegating(generator))) {
      const answer = this.call(generator, method, value);
      // The generator may have made requests of itself.
      if (this.first) this.advance();
      return answer;
    }
    const request = { method, value, result: Promise.withResolvers() };
    if (this.first && this.last) this.last.next = request;
    else this.first = request;
    this.last = request;
    this.generator = generator;
    busy.add(this);
    afterEachMicrotask(advanceAll);
    if (isFirst) this.advance();
    return request.result.promise;
  }

  /**
   * @param {object | undefined} generator
   * @param {Function} method
   * @param {unknown} value
   * @returns {Promise<unknown>}
   */
  call(generator, method, value) {
    if (dialect === 'Node10' && method === finish) value = iteration().promiseFor(value);
    return this.callEngine(generator, method, value);
  }

  /** @type {(generator: object | undefined, method: Function, value: unknown) => Promise<unknown>} */
  callEngine(generator, method, value) {
    observe?.(generator);
    this.isCalling = true;
    try {
      return (this.answer = apply(method, generator, [value]));
    } finally {
      this.isCalling = false;
    }
  }

  /**
   * QuickJS would throw a rejected value in the generator. V8 passes it to the inner iterator: to `throw` on Node 10, and
   * now to `next`. So the engine gets the request only once the value has settled.
   * @type {(generator: object, value: unknown) => void}
   */
  returnThroughDelegate(generator, value) {
    const { promiseFor, resumeWithReturn } = iteration();
    const pass = (/** @type {unknown} */ fulfilment) => {
      const { promise, resolve } = Promise.withResolvers();
      markHandled(this.callEngine(generator, finish, promise));
      resumeWithReturn(resolve, fulfilment);
    };
    this.hasLeftDelegate = this.isCalling = true;
    then(promiseFor(value), pass, (error) => markHandled(this.callEngine(generator, passRejection, error)));
  }

  advance() {
    while (this.isFree) {
      if (this.served && this.answer) {
        const [state, outcome] = promiseState(this.answer);
        if (state === 1 && this.hasLeftDelegate) unwrap(outcome);
        this.served.result[state === 1 ? 'resolve' : 'reject'](outcome);
      }
      const request = (this.served = this.first);
      if (!request) {
        this.generator = this.last = undefined;
        busy.delete(this);
        return;
      }
      this.first = request.next;
      const generator = /** @type {object} */ (this.generator);
      if (request.method === finish && isDelegating(generator)) this.returnThroughDelegate(generator, request.value);
      else markHandled(this.call(generator, request.method, request.value));
    }
  }
}

const iteration = () => require('./iteration.js');

/** @param {any} result */
function unwrap(result) {
  if (result.value instanceof iteration().Unawaited) result.value = result.value.value;
}

function advanceAll() {
  for (const line of busy) line.advance();
  if (busy.size === 0) afterEachMicrotask(undefined);
}

const methods = Object.getPrototypeOf(async function* () {}).prototype;
const finish = methods.return;
const passRejection = dialect === 'Node10' ? methods.throw : methods.next;
for (const name of ['next', 'return', 'throw']) {
  const method = methods[name];
  methods[name] = {
    /** @param {unknown} value */
    [name](value) {
      let line = lines.get(this);
      if (line === undefined) {
        if (classOf(this) !== 'AsyncGenerator') return apply(method, this, [value]);
        lines.set(this, (line = new Line()));
      }
      return line.request(this, method, value);
    },
  }[name];
}

/** @param {(generator: object | undefined) => void} observer Called just before the engine is given a request. */
function beforeEachRequest(observer) {
  observe = observer;
}

module.exports = { beforeEachRequest };
