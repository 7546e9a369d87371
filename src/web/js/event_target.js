'use strict';

const { listenerAdded } = require('host:events');
const { WithListeners, addListener, findListener, listOf, removeListener } = require('./listeners.js');
const { defineInterface, domError, isObject, requireArguments, typeError } = require('./webidl.js');

/**
 * @param {string} method
 * @param {number} given
 * @param {unknown} callback
 */
function checkListenerArguments(method, given, callback) {
  if (given >= 2 && (callback === undefined || callback === null || isObject(callback))) return;
  const action = `execute '${method}' on 'EventTarget'`;
  requireArguments(given, 2, action);
  throw typeError(`Failed to ${action}: parameter 2 is not of type 'Object'.`);
}

const SCROLL_BLOCKING = new Set(['mousewheel', 'touchmove', 'touchstart', 'wheel']);

/**
 * A listener that covers the whole page may not hold up scrolling, unless it asks to.
 * @param {any} target
 * @param {string} type
 */
function isPassiveByDefault(target, type) {
  if (!SCROLL_BLOCKING.has(type)) return false;
  return target === globalThis || ['#document', 'HTML', 'BODY'].includes(target.nodeName);
}

/** @param {string} reason */
function invalidState(reason) {
  return domError('InvalidStateError', `Failed to execute 'dispatchEvent' on 'EventTarget': ${reason}`);
}

/**
 * These load with the first dispatch: `performance` is a target too, and most scripts only ask it the time.
 * @type {typeof import('./event.js') & typeof import('./dispatch.js') | undefined}
 */
let dispatching;

// A bare `addEventListener(…)` has no `this`, and means the global object.
class EventTarget {
  constructor() {
    // Now, in case a script freezes the object.
    new WithListeners(this);
  }

  /**
   * @param {string} type
   * @param {any} callback
   * @param {any} [options]
   */
  addEventListener(type, callback, options = undefined) {
    checkListenerArguments('addEventListener', arguments.length, callback);
    const target = this ?? globalThis;
    const name = `${type}`;
    /** @type {Record<string, any>} */
    const { capture, once, passive, signal } = isObject(options) ? options : { capture: options };
    const abort = signal === undefined ? undefined : require('./abort.js');
    if (abort?.toSignal(signal).aborted || !callback || findListener(target, name, callback, !!capture)) return;
    const isPassive = passive === undefined ? isPassiveByDefault(target, name) : !!passive;
    const listener = addListener(target, name, callback, !!capture, !!once, isPassive);
    listenerAdded?.(target, name, /** @type {{ size: number }} */ (listOf(target, name)));
    if (abort) listener.forget = abort.whenAborted(signal, () => removeListener(target, name, listener));
  }

  /**
   * @param {string} type
   * @param {any} callback
   * @param {any} [options]
   */
  removeEventListener(type, callback, options = undefined) {
    checkListenerArguments('removeEventListener', arguments.length, callback);
    const target = this ?? globalThis;
    const name = `${type}`;
    const capture = isObject(options) ? /** @type {any} */ (options).capture : options;
    const listener = findListener(target, name, callback, !!capture);
    if (listener) removeListener(target, name, listener);
  }

  /** @param {any} event */
  dispatchEvent(event) {
    const { FLAGS, dispatch, stateOf } = (dispatching ??= { ...require('./event.js'), ...require('./dispatch.js') });
    const state = isObject(event) ? stateOf(event) : undefined;
    if (state === undefined) {
      throw typeError("Failed to execute 'dispatchEvent' on 'EventTarget': parameter 1 is not of type 'Event'.");
    }
    if (state.path !== null) throw invalidState('The event is already being dispatched.');
    if (state.flags & FLAGS.UNINITIALIZED) throw invalidState('The event provided is uninitialized.');
    state.flags &= ~FLAGS.TRUSTED;
    return dispatch(this ?? globalThis, event);
  }
}

defineInterface(EventTarget);

module.exports = { EventTarget };
