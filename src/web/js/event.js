'use strict';

const { hasUnforgeableIsTrusted } = require('host:events');
const { noteStartTold, timestamp } = require('native:host');
const { INTERNAL, defineInterface, requireArguments, shareBrand, toDictionary } = require('./webidl.js');

const { defineProperty } = Object;

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** The bits of `EventState.flags`. One number is much quicker to set up than a property for each. */
const FLAGS = {
  BUBBLES: 1,
  CANCELABLE: 2,
  COMPOSED: 4,
  TRUSTED: 8,
  CANCELED: 16,
  STOPPED: 32,
  STOPPED_IMMEDIATELY: 64,
  IN_PASSIVE_LISTENER: 128,
  UNINITIALIZED: 256,
};
const { BUBBLES, CANCELABLE, COMPOSED, TRUSTED, CANCELED, STOPPED, STOPPED_IMMEDIATELY, IN_PASSIVE_LISTENER } = FLAGS;

/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {number} flags
 * @property {number} timeStamp
 * @property {any} target
 * @property {any} currentTarget
 * @property {number} phase
 * @property {readonly object[] | null} path Set only during dispatch, and empty if the target is not in a tree.
 * @property {Record<string, any>} [fields] A subclass's own.
 */

/**
 * An event's private state, or `undefined` for anything that is not an event.
 * @type {{ (event: Event): EventState, (event: object): EventState | undefined }}
 */
let stateOf;

/** @param {EventState} state */
function cancel(state) {
  if ((state.flags & (CANCELABLE | IN_PASSIVE_LISTENER)) === CANCELABLE) state.flags |= CANCELED;
}

/** @param {unknown} init */
function flagsFrom(init) {
  const { bubbles, cancelable, composed } = toDictionary(init, 'EventInit');
  return (bubbles ? BUBBLES : 0) | (cancelable ? CANCELABLE : 0) | (composed ? COMPOSED : 0);
}

class Event {
  /** @type {EventState} */
  #state;

  static {
    const foreignStateOf = shareBrand(this, (event) => (#state in event ? event.#state : undefined));
    stateOf = /** @type {any} */ (
      (/** @type {object} */ event) => (#state in event ? event.#state : foreignStateOf(event))
    );
  }

  /**
   * @param {string | typeof INTERNAL} type
   * @param {any} [init] For `INTERNAL`, the whole state.
   */
  constructor(type, init = undefined) {
    if (hasUnforgeableIsTrusted) defineProperty(this, 'isTrusted', OWN_IS_TRUSTED);
    if (type === INTERNAL) {
      this.#state = init;
      return;
    }
    if (type === undefined) requireArguments(arguments.length, 1, "construct 'Event'");
    this.#state = {
      type: `${/** @type {string} */ (type)}`,
      flags: init === undefined ? 0 : flagsFrom(init),
      timeStamp: timestamp(),
      target: null,
      currentTarget: null,
      phase: 0,
      path: null,
    };
  }

  get type() {
    return stateOf(this).type;
  }

  get target() {
    return stateOf(this).target;
  }

  get srcElement() {
    return stateOf(this).target;
  }

  get currentTarget() {
    return stateOf(this).currentTarget;
  }

  get eventPhase() {
    return stateOf(this).phase;
  }

  get timeStamp() {
    noteStartTold();
    return stateOf(this).timeStamp;
  }

  get bubbles() {
    return (stateOf(this).flags & BUBBLES) !== 0;
  }

  get cancelable() {
    return (stateOf(this).flags & CANCELABLE) !== 0;
  }

  get composed() {
    return (stateOf(this).flags & COMPOSED) !== 0;
  }

  get isTrusted() {
    return (stateOf(this).flags & TRUSTED) !== 0;
  }

  get defaultPrevented() {
    return (stateOf(this).flags & CANCELED) !== 0;
  }

  get returnValue() {
    return (stateOf(this).flags & CANCELED) === 0;
  }

  set returnValue(value) {
    if (!value) cancel(stateOf(this));
  }

  get cancelBubble() {
    return (stateOf(this).flags & STOPPED) !== 0;
  }

  set cancelBubble(value) {
    if (value) stateOf(this).flags |= STOPPED;
  }

  composedPath() {
    const { path, currentTarget } = stateOf(this);
    return path?.length === 0 ? [currentTarget] : [...(path ?? [])];
  }

  preventDefault() {
    cancel(stateOf(this));
  }

  stopPropagation() {
    stateOf(this).flags |= STOPPED;
  }

  stopImmediatePropagation() {
    stateOf(this).flags |= STOPPED | STOPPED_IMMEDIATELY;
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    requireArguments(arguments.length, 1, "execute 'initEvent' on 'Event'");
    reinitialize(this, type, bubbles, cancelable);
  }
}

defineInterface(Event, PHASES);

const OWN_IS_TRUSTED = { get: Object.getOwnPropertyDescriptor(Event.prototype, 'isTrusted')?.get, enumerable: true };
if (hasUnforgeableIsTrusted) Reflect.deleteProperty(Event.prototype, 'isTrusted');

/**
 * The common part of the legacy `init…Event` methods.
 * @param {Event} event
 * @param {string} type
 * @param {boolean} bubbles
 * @param {boolean} cancelable
 * @returns {boolean} false during dispatch, when those methods do nothing
 */
function reinitialize(event, type, bubbles, cancelable) {
  const state = stateOf(event);
  if (state.path !== null) return false;
  state.type = `${type}`;
  state.flags = (state.flags & COMPOSED) | flagsFrom({ bubbles, cancelable });
  state.target = null;
  return true;
}

module.exports = { Event, FLAGS, PHASES, cancel, reinitialize, stateOf };
