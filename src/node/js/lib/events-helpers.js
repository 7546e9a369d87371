'use strict';
// The functions of `events` that take an emitter or an EventTarget from outside: `once`, `on` and their kin.

const { AbortError, ERR_INVALID_ARG_TYPE } = require('./errors.js');
const { Fifo } = require('../../../web/js/fifo.js');
const { validateAbortSignal, validateFunction, validateInteger, validateObject } = require('./validators.js');

/** @typedef {string | symbol} Name */

/** @type {(signal: any) => Error} */
const abortError = (signal) => new AbortError(undefined, { cause: signal.reason });

/** Listeners on emitters and event targets that are removed together. */
class Subscriptions {
  /** @type {(() => void)[]} */
  #undo = [];

  /** @type {(source: any, name: Name, listener: (...args: any[]) => void) => void} */
  add(source, name, listener) {
    if (typeof source?.on === 'function') {
      source.on(name, listener);
      this.#undo.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener);
      this.#undo.push(() => source.removeEventListener(name, listener));
    } else {
      throw ERR_INVALID_ARG_TYPE('emitter', 'EventEmitter', source);
    }
  }

  /** @type {(signal: any, listener: () => void) => void} */
  addAbort(signal, listener) {
    this.#undo.push(listenDespiteStop(signal, listener));
  }

  clear() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

/**
 * Listens for what ends a wait on `name` badly: an `error` event, or the signal's abort.
 * @type {(subscriptions: Subscriptions, emitter: any, name: Name, signal: any, fail: (error: any) => void) => void}
 */
function watchForFailure(subscriptions, emitter, name, signal, fail) {
  if (name !== 'error' && typeof emitter.on === 'function') subscriptions.add(emitter, 'error', fail);
  if (signal) subscriptions.addAbort(signal, () => fail(abortError(signal)));
}

/** @param {any} options */
function signalOf(options) {
  validateObject(options, 'options');
  validateAbortSignal(options.signal, 'options.signal');
  if (options.signal?.aborted) throw abortError(options.signal);
  return options.signal;
}

/**
 * Async like Node's, which costs the caller the same number of microtasks. Node 10's hands back the bare promise.
 * @type {(emitter: any, name: Name, options?: any) => Promise<unknown[]>}
 */
const once = require('native:node').version === 10 ? nextEvent : async (...args) => nextEvent(...args);

/** @type {(emitter: any, name: Name, options?: any) => Promise<unknown[]>} */
function nextEvent(emitter, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(emitter, name, (...args) => {
      subscriptions.clear();
      resolve(args);
    });
    watchForFailure(subscriptions, emitter, name, signal, (error) => {
      subscriptions.clear();
      reject(error);
    });
  });
}

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/**
 * Iterates over the events called `name`.
 * @param {any} emitter
 * @param {Name} name
 * @param {any} [options]
 * @param {(args: any[]) => unknown} [pick] makes the yielded value from an event's arguments
 */
function on(emitter, name, options = {}, pick = (args) => args) {
  const signal = signalOf(options);
  const { highWaterMark = Number.MAX_SAFE_INTEGER, lowWaterMark = 1, close: closers = [] } = options;
  validateInteger(highWaterMark, 'options.highWaterMark', 1);
  validateInteger(lowWaterMark, 'options.lowWaterMark', 1);

  const events = new Fifo();
  const readers = new Fifo();
  const subscriptions = new Subscriptions();
  /** @type {unknown} */
  let failure;
  let paused = false;
  let finished = false;

  function finish() {
    subscriptions.clear();
    finished = true;
    const result = { value: undefined, done: true };
    while (readers.length > 0) readers.shift().resolve(result);
    return Promise.resolve(result);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = error;
    finish();
  }

  function next() {
    if (events.length > 0) {
      const value = events.shift();
      if (paused && !finished && events.length < lowWaterMark) {
        paused = false;
        emitter.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    if (failure) {
      const rejection = Promise.reject(failure);
      failure = undefined;
      return rejection;
    }
    return finished ? finish() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
  }

  subscriptions.add(emitter, name, (...args) => {
    if (readers.length > 0) {
      readers.shift().resolve({ value: pick(args), done: false });
      return;
    }
    events.push(pick(args));
    if (!paused && events.length > highWaterMark) {
      paused = true;
      emitter.pause();
    }
  });
  watchForFailure(subscriptions, emitter, name, signal, fail);
  for (const closer of closers) subscriptions.add(emitter, closer, finish);

  return {
    __proto__: AsyncIteratorPrototype,
    next,
    return: finish,
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) throw ERR_INVALID_ARG_TYPE('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
}

/** @type {(signal: any, listener: any) => { [Symbol.dispose](): void }} */
function addAbortListener(signal, listener) {
  validateAbortSignal(signal ?? null, 'signal');
  validateFunction(listener, 'listener');
  if (signal.aborted) require('native:node').queueMicrotask(() => listener());
  return { [Symbol.dispose]: signal.aborted ? () => {} : listenDespiteStop(signal, listener) };
}

/**
 * Calls `listener` on an abort, even if an earlier listener stops the event. Returns the way to remove it.
 * @type {(signal: any, listener: (event: unknown) => void) => () => void}
 */
function listenDespiteStop(signal, listener) {
  if (!isEventTarget(signal)) {
    signal.addEventListener('abort', listener, { once: true });
    return () => signal.removeEventListener('abort', listener);
  }
  const { addListener, removeListener } = require('../../../web/js/listeners.js');
  const entry = Object.assign(addListener(signal, 'abort', listener, false, true), { resistsStop: true });
  return () => removeListener(signal, 'abort', entry);
}

/** @type {(signal: any, resource: unknown) => Promise<unknown>} */
async function aborted(signal, resource) {
  validateAbortSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) validateObject(resource, 'resource');
  return signal.aborted ? Promise.resolve() : new Promise((resolve) => listenDespiteStop(signal, resolve));
}

/** @param {unknown} value */
const isEventTarget = (value) => value instanceof require('../../../web/js/event_target.js').EventTarget;

/** @type {(emitter: any, name: Name) => Function[]} */
function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === 'function') return emitter.listeners(name);
  if (isEventTarget(emitter)) {
    const list = require('../../../web/js/listeners.js').listOf(emitter, String(name));
    return list?.live().map(({ callback }) => callback) ?? [];
  }
  throw ERR_INVALID_ARG_TYPE('emitter', ['EventEmitter', 'EventTarget'], emitter);
}

module.exports = {
  AsyncIteratorPrototype,
  Subscriptions,
  abortError,
  aborted,
  addAbortListener,
  getEventListeners,
  listenDespiteStop,
  on,
  once,
};
