'use strict';
// QuickJS loses requests that are queued on an async generator when it finishes: their promises never settle.
// So the engine is given one request at a time, and the rest wait here.
//
// The order is still the standard one. A generator answers only at the end of a call or of a microtask, and the next
// request is passed on right then, without a microtask of its own.

const { afterEachMicrotask, isPending, markHandled } = require('native:engine');
const { classOf, promiseState } = require('native:inspect');
const { dialect } = require('native:repairs');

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

  get isFree() {
    return !this.isCalling && (this.answer === undefined || !isPending(this.answer));
  }

  /**
   * @param {object} generator
   * @param {Function} method
   * @param {unknown} value
   */
  request(generator, method, value) {
    if (this.generator === undefined && this.isFree) {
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
    return request.result.promise;
  }

  /**
   * @param {object | undefined} generator
   * @param {Function} method
   * @param {unknown} value
   * @returns {Promise<unknown>}
   */
  call(generator, method, value) {
    if (dialect === 'Node10' && method === finish) value = require('./iteration.js').promiseFor(value);
    observe?.(generator);
    this.isCalling = true;
    try {
      return (this.answer = apply(method, generator, [value]));
    } finally {
      this.isCalling = false;
    }
  }

  advance() {
    while (this.isFree) {
      if (this.served && this.answer) {
        const [state, outcome] = promiseState(this.answer);
        this.served.result[state === 1 ? 'resolve' : 'reject'](outcome);
      }
      const request = (this.served = this.first);
      if (!request) {
        this.generator = this.last = undefined;
        busy.delete(this);
        return;
      }
      this.first = request.next;
      markHandled(this.call(this.generator, request.method, request.value));
    }
  }
}

function advanceAll() {
  for (const line of busy) line.advance();
  if (busy.size === 0) afterEachMicrotask(undefined);
}

const methods = Object.getPrototypeOf(async function* () {}).prototype;
const finish = methods.return;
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
