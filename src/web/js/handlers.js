'use strict';

// `on…` attributes, as in https://html.spec.whatwg.org/#event-handler-attributes. Each is backed by one listener,
// which keeps its place in the list for as long as the attribute is not null.

const { acrossRealms } = require('native:engine');
const { cancel, stateOf } = require('./event.js');
const { addListener, listenersOf, removeListener } = require('./listeners.js');
const { isObject } = require('./webidl.js');

/** @typedef {import('./listeners.js').Listener} Listener */

const { apply } = Reflect;

/** The text of a content attribute such as `onclick="…"`, which is compiled when first needed. */
const Uncompiled = acrossRealms(
  'uncompiled handlers',
  class {
    /** @param {() => Function | null} compile */
    constructor(compile) {
      this.compile = compile;
    }
  },
);

/**
 * @param {object} target
 * @param {string} type
 */
function backingListener(target, type) {
  return listenersOf(target, type).find((listener) => listener.handler !== undefined);
}

/** @param {Listener} listener */
function compiledHandler(listener) {
  const { handler } = listener;
  if (!(handler instanceof Uncompiled)) return handler;
  listener.handler = null; // Reporting a syntax error may come back here.
  return (listener.handler = handler.compile());
}

/**
 * A global's `onerror` takes the error's details in place of the event, and cancels with `true`.
 * @param {Function} handler
 * @param {any} event
 */
function runErrorHandler(handler, event) {
  const details = [event.message, event.filename, event.lineno, event.colno, event.error];
  if (apply(handler, globalThis, details) === true) cancel(stateOf(event));
}

/**
 * @param {object} target
 * @param {string} type
 */
function addBackingListener(target, type) {
  const takesDetails = type === 'error' && target === globalThis;
  /** @type {Listener} */
  const listener = addListener(target, type, (/** @type {any} */ event) => {
    const handler = typeof listener.handler === 'function' ? listener.handler : compiledHandler(listener);
    if (typeof handler !== 'function') return;
    if (takesDetails && event instanceof require('./error_events.js').ErrorEvent) runErrorHandler(handler, event);
    else if (type === 'beforeunload' && event[Symbol.toStringTag] === 'BeforeUnloadEvent')
      runLeaveHandler(handler, target, event);
    else if (apply(handler, target, [event]) === false) cancel(stateOf(event));
  });
  return listener;
}

/**
 * Whatever `onbeforeunload` returns asks to stay.
 * @type {(handler: Function, target: object, event: any) => void}
 */
function runLeaveHandler(handler, target, event) {
  if (apply(handler, target, [event]) != null) cancel(stateOf(event));
}

/**
 * @param {object} target
 * @param {string} type
 */
function getHandler(target, type) {
  const listener = backingListener(target, type);
  return listener ? compiledHandler(listener) : null;
}

/**
 * @param {object} target
 * @param {string} type
 * @param {unknown} value
 */
function setHandler(target, type, value) {
  const existing = backingListener(target, type);
  if (isObject(value)) (existing ?? addBackingListener(target, type)).handler = value;
  else if (existing) removeListener(target, type, existing);
}

/**
 * @param {object} target
 * @param {string} type
 * @param {() => Function | null} compile Reports its own syntax error, and then returns null.
 */
function setUncompiledHandler(target, type, compile) {
  setHandler(target, type, new Uncompiled(compile));
}

/** The only event types with an attribute that are not in lower case. */
const PREFIXED = ['webkitAnimationEnd', 'webkitAnimationIteration', 'webkitAnimationStart', 'webkitTransitionEnd'];

/** @param {string} attribute */
function eventTypeOf(attribute) {
  const type = attribute.slice('on'.length);
  return (type.startsWith('webkit') && PREFIXED.find((prefixed) => prefixed.toLowerCase() === type)) || type;
}

/**
 * Defines an `on…` accessor for each type.
 * @param {object} prototype
 * @param {readonly string[]} types
 */
function defineHandlers(prototype, types) {
  for (const type of types) {
    Object.defineProperty(prototype, `on${type.toLowerCase()}`, {
      get() {
        return getHandler(this ?? globalThis, type);
      },
      set(value) {
        setHandler(this ?? globalThis, type, value);
      },
      enumerable: true,
      configurable: true,
    });
  }
}

module.exports = { defineHandlers, eventTypeOf, getHandler, setHandler, setUncompiledHandler };
