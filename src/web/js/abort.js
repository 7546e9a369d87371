'use strict';

// https://dom.spec.whatwg.org/#aborting-ongoing-activities

const { checkAbortDelay } = require('host:events');
const { afterDelay } = require('native:host');
const { fire } = require('./dispatch.js');
const { Event } = require('./event.js');
const { EventTarget } = require('./event_target.js');
const { defineHandlers } = require('./handlers.js');
const { listOf, listenersChanged } = require('./listeners.js');
const {
  INTERNAL,
  defineInterface,
  isObject,
  requireInternal,
  toEnforcedInteger,
  toSequence,
  typeError,
} = require('./webidl.js');

/**
 * A source's hold on a signal that `any()` made from it. It is strong only while someone would notice the abort, so
 * that a long-lived source does not collect every signal ever derived from it.
 * @typedef {{ weak: WeakRef<AbortSignal>, strong: AbortSignal | null }} Link
 */

/**
 * @typedef {object} SignalState
 * @property {unknown} reason `undefined` until aborted.
 * @property {Set<() => void>} algorithms
 * @property {Set<Link>} dependents
 * @property {{ link: Link, sources: Set<SignalState> } | null} derived Set on a signal made by `any()`.
 */

/** @type {(signal: AbortSignal) => SignalState} */
let stateOf;

/** @type {(value: unknown) => value is AbortSignal} */
let isSignal;

/** @type {FinalizationRegistry<NonNullable<SignalState['derived']>>} */
const collected = new FinalizationRegistry(unlink);

/** @param {NonNullable<SignalState['derived']>} derived */
function unlink({ link, sources }) {
  link.strong = null;
  for (const source of sources) source.dependents.delete(link);
}

/**
 * The signals from `AbortSignal.timeout` whose time has not come.
 * @type {Set<AbortSignal>}
 */
const timeouts = new Set();

/** @type {AbortSignal | undefined} */
let lastObserved;

/** @param {AbortSignal} signal */
function isObserved(signal) {
  const { algorithms, dependents } = stateOf(signal);
  return algorithms.size > 0 || listOf(signal, 'abort') !== undefined || dependents.values().some((it) => it.strong);
}

/**
 * Whether a page's `count` delayed tasks are all timeouts of signals that nothing listens to.
 * @param {number} count
 */
function areUnobserved(count) {
  if (count !== timeouts.size) return false;
  if (!lastObserved || !timeouts.has(lastObserved) || !isObserved(lastObserved))
    lastObserved = timeouts.values().find(isObserved);
  return lastObserved === undefined;
}

/** @param {AbortSignal} signal */
function updateHold(signal) {
  const { derived, algorithms } = stateOf(signal);
  if (derived) derived.link.strong = algorithms.size > 0 || listOf(signal, 'abort') ? signal : null;
}

class AbortSignal extends EventTarget {
  /** @type {SignalState} */
  #state = { reason: undefined, algorithms: new Set(), dependents: new Set(), derived: null };

  static {
    const foreignStateOf = require('./webidl.js').shareBrand(this, (signal) =>
      #state in signal ? signal.#state : undefined,
    );
    stateOf = (signal) => (#state in signal ? signal.#state : /** @type {any} */ (foreignStateOf(signal)));
    isSignal = /** @type {any} */ (
      (/** @type {any} */ value) => isObject(value) && stateOf(/** @type {any} */ (value)) !== undefined
    );
  }

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  /** @param {unknown} [reason] */
  static abort(reason = undefined) {
    const signal = new AbortSignal(INTERNAL);
    signalAbort(signal, reason);
    return signal;
  }

  /** @param {number} milliseconds */
  static timeout(milliseconds) {
    checkAbortDelay?.(milliseconds);
    const signal = new AbortSignal(INTERNAL);
    const expire = () => {
      timeouts.delete(signal);
      signalAbort(signal, require('host:errors').timedOut());
    };
    afterDelay(expire, toEnforcedInteger(milliseconds));
    timeouts.add(signal);
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    return followSignals(new AbortSignal(INTERNAL), signals);
  }

  get aborted() {
    return this.#state.reason !== undefined;
  }

  get reason() {
    return this.#state.reason;
  }

  throwIfAborted() {
    if (this.#state.reason !== undefined) throw this.#state.reason;
  }

  [listenersChanged]() {
    updateHold(this);
  }
}

class AbortController {
  #signal;

  /**
   * @param {symbol} [key]
   * @param {AbortSignal} [signal] A subclass's own kind of signal.
   */
  constructor(key = undefined, signal = undefined) {
    this.#signal = key === INTERNAL && signal ? signal : new AbortSignal(INTERNAL);
  }

  get signal() {
    return this.#signal;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    signalAbort(this.#signal, reason);
  }
}

/** @param {unknown} value */
function toSignal(value) {
  if (!isSignal(value)) throw typeError("Failed to convert value to 'AbortSignal'.");
  return value;
}

/**
 * Makes `signal` abort when any of the others does.
 * @template {AbortSignal} T
 * @param {T} signal
 * @param {Iterable<AbortSignal>} others
 */
function followSignals(signal, others) {
  const state = stateOf(signal);
  const states = toSequence(others).map((other) => stateOf(toSignal(other)));
  state.reason = states.find(({ reason }) => reason !== undefined)?.reason;
  if (state.reason !== undefined) return signal;
  const sources = new Set(states.flatMap((other) => (other.derived ? [...other.derived.sources] : [other])));
  const link = { weak: new WeakRef(signal), strong: null };
  for (const source of sources) source.dependents.add(link);
  state.derived = { link, sources };
  collected.register(signal, state.derived);
  return signal;
}

/**
 * Marks the signal and all that follow it as aborted, and only then tells anyone.
 * @param {AbortSignal} signal
 * @param {unknown} reason
 */
function signalAbort(signal, reason) {
  const state = stateOf(signal);
  if (state.reason !== undefined) return;
  const cause = reason === undefined ? require('host:errors').aborted() : reason;
  const aborted = [signal, ...Array.from(state.dependents).flatMap(({ weak }) => weak.deref() ?? [])];
  for (const each of aborted.map(stateOf)) {
    each.reason = cause;
    if (each.derived) unlink(each.derived);
    each.derived = null;
  }
  for (const each of aborted) {
    const { algorithms } = stateOf(each);
    for (const algorithm of algorithms) algorithm();
    algorithms.clear();
    fire(each, new Event('abort'));
  }
}

/**
 * Runs `algorithm` when the signal aborts, before its `abort` event.
 * @param {AbortSignal} signal
 * @param {() => void} algorithm
 * @returns {() => void} withdraws the algorithm
 */
function whenAborted(signal, algorithm) {
  const { algorithms } = stateOf(signal);
  algorithms.add(algorithm);
  updateHold(signal);
  return () => {
    algorithms.delete(algorithm);
    updateHold(signal);
  };
}

defineHandlers(AbortSignal.prototype, ['abort']);
defineInterface(AbortSignal);
defineInterface(AbortController);

module.exports = { AbortController, AbortSignal, areUnobserved, followSignals, toSignal, whenAborted };
