'use strict';
// Node's `timers/promises`.

const timers = require('native:node');
const { coded } = require('../../js/lib/errors.js');
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require('../../js/lib/validators.js');

require('../../../script/repairs/js/async-generators.js');

/** @typedef {{ signal?: any, ref?: boolean }} Options */

/** @param {any} signal */
const abortError = (signal) => require('../../js/lib/events-helpers.js').abortError(signal);

/** @type {(signal: any, listener: () => void) => () => void} */
const onAbort = (signal, listener) => require('../../js/lib/events-helpers.js').listenDespiteStop(signal, listener);

/**
 * @param {unknown} delay
 * @param {Options} options
 */
function checkArguments(delay, options) {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  validateAbortSignal(options.signal, 'options.signal');
  if (options.ref !== undefined) validateBoolean(options.ref, 'options.ref');
  if (options.signal?.aborted) throw abortError(options.signal);
}

/**
 * @param {unknown} delay
 * @param {Options} options
 * @param {(resolve: (value: unknown) => void) => import('native:node').Immediate} start
 * @param {(timer: unknown) => void} cancel
 */
function schedule(delay, options, start, cancel) {
  /** @type {(() => void) | undefined} */
  let stopListening;
  const promise = new Promise((resolve, reject) => {
    checkArguments(delay, options);
    const timer = start(resolve);
    if (options.ref === false) timer.unref();
    if (!options.signal) return;
    stopListening = onAbort(options.signal, () => {
      if (Reflect.get(timer, '_destroyed')) return;
      cancel(timer);
      reject(abortError(options.signal));
    });
  });
  if (!stopListening) return promise;
  // Node guards its `finally` against patched promises, which costs a microtask on each side.
  return promise.then().finally(stopListening).then();
}

/** @type {(delay?: number, value?: unknown, options?: Options) => Promise<unknown>} */
function setTimeout(delay, value, options = {}) {
  return schedule(delay, options, (resolve) => timers.setTimeout(resolve, delay, value), timers.clearTimeout);
}

/** @type {(value?: unknown, options?: Options) => Promise<unknown>} */
function setImmediate(value, options = {}) {
  return schedule(undefined, options, (resolve) => timers.setImmediate(resolve, value), timers.clearImmediate);
}

/**
 * Beats that come while the consumer is busy are kept, and are still given after an abort.
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  checkArguments(delay, options);
  const { signal } = options;
  let beats = 0;
  /** @type {((value?: unknown) => void) | undefined} */
  let wake;
  const interval = timers.setInterval(() => {
    beats++;
    wake?.();
  }, delay);
  const stop = () => {
    timers.clearInterval(interval);
    wake?.();
  };
  if (options.ref === false) interval.unref();
  const stopListening = signal && onAbort(signal, stop);
  try {
    while (!signal?.aborted) {
      if (beats === 0) await new Promise((resolve) => (wake = resolve));
      for (; beats > 0; beats--) yield value;
    }
    throw abortError(signal);
  } finally {
    stop();
    stopListening?.();
  }
}

/** @param {unknown} receiver */
function checkScheduler(receiver) {
  if (receiver !== scheduler) throw coded(TypeError, 'ERR_INVALID_THIS', 'Value of "this" must be of type Scheduler');
}

class Scheduler {
  constructor() {
    throw coded(TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
  }

  yield() {
    checkScheduler(this);
    return setImmediate();
  }

  /**
   * @param {number} [delay]
   * @param {Options} [options]
   */
  wait(delay, options) {
    checkScheduler(this);
    return setTimeout(delay, undefined, options);
  }
}

/** @type {Scheduler} */
const scheduler = Object.create(Scheduler.prototype);

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
