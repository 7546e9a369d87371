'use strict';

// Event dispatch, as in https://dom.spec.whatwg.org/#concept-event-dispatch.

const { callHandler, callScript, reachesAddedListeners } = require('host:events');
const { acrossRealms } = require('native:engine');
const { FLAGS, PHASES, stateOf } = require('./event.js');
const { listOf, removeListener } = require('./listeners.js');

/** @typedef {InstanceType<typeof import('./event.js').Event>} Event */
/** @typedef {import('./event.js').EventState} EventState */

/**
 * What a document adds to dispatch.
 * @typedef {object} Tree
 * @property {(target: any, event: Event) => object[] | undefined} pathOf The target, then each ancestor that sees
 *   the event. Nothing, if the target is not a node.
 * @property {(path: any[], event: Event) => ((canceled: boolean) => void) | undefined} [activate] Called before the
 *   listeners. What it returns is called after them: a checkbox toggles first, and toggles back if canceled.
 */

const { BUBBLES, TRUSTED, CANCELED, STOPPED, STOPPED_IMMEDIATELY, IN_PASSIVE_LISTENER } = FLAGS;
const { NONE, CAPTURING_PHASE, AT_TARGET, BUBBLING_PHASE } = PHASES;

/** @type {readonly object[]} */
const NO_PATH = [];

/** @type {Tree | undefined} */
let tree;

/** A listener may belong to another realm than its target, so all realms share this. */
const current = acrossRealms('current event', { event: /** @type {Event | undefined} */ (undefined) });

/** @param {Tree} hooks */
function setTree(hooks) {
  tree = hooks;
}

/** The event whose listener is running: `window.event`. */
function currentEvent() {
  return current.event;
}

/** @type {(callback: Function, receiver: unknown, event: Event) => void} */
function callAsCurrent(callback, receiver, event) {
  const outer = current.event;
  current.event = event;
  callScript(callback, receiver, event);
  current.event = outer;
}

/**
 * @this {{ handleEvent(event: Event): void }}
 * @param {Event} event
 */
function handleEvent(event) {
  this.handleEvent(event);
}

/**
 * @param {object} target
 * @param {Event} event
 * @param {EventState} state
 * @param {number} phase
 * @param {boolean | undefined} capture Which listeners run. Outside a tree, Chromium and Node run all in one pass.
 */
function runListeners(target, event, state, phase, capture) {
  const listeners = listOf(target, state.type)?.entries;
  if (listeners === undefined || state.flags & (capture === undefined ? STOPPED_IMMEDIATELY : STOPPED)) return;
  state.currentTarget = target;
  state.phase = phase;
  for (let index = 0, count = listeners.length; index < count; index++) {
    const listener = listeners[index];
    if (listener.removed || (capture !== undefined && listener.capture !== capture)) continue;
    if (reachesAddedListeners) count = listeners.length;
    if (listener.once) removeListener(target, state.type, listener);
    if (listener.passive) state.flags |= IN_PASSIVE_LISTENER;
    const { callback } = listener;
    if (listener.handler !== undefined) callHandler(listener.handler, callback, target, event);
    else if (typeof callback === 'function') callScript(callback, target, event);
    else callScript(handleEvent, callback, event);
    if (!((state.flags &= ~IN_PASSIVE_LISTENER) & STOPPED_IMMEDIATELY)) continue;
    while (index + 1 < count && !listeners[index + 1].resistsStop) index++;
  }
}

/**
 * @param {object[]} path
 * @param {Event} event
 * @param {EventState} state
 */
function propagate(path, event, state) {
  for (let index = path.length - 1; index >= 0; index--) {
    runListeners(path[index], event, state, index === 0 ? AT_TARGET : CAPTURING_PHASE, true);
  }
  for (let index = 0, end = state.flags & BUBBLES ? path.length : 1; index < end; index++) {
    runListeners(path[index], event, state, index === 0 ? AT_TARGET : BUBBLING_PHASE, false);
  }
}

/**
 * Dispatches an event and leaves `isTrusted` as it is.
 * @param {object} target
 * @param {Event} event
 * @param {object} [shownTarget] What `event.target` reports: a window's `load` shows the document.
 * @returns {boolean} false if the event was canceled
 */
function dispatch(target, event, shownTarget = target, state = stateOf(event)) {
  const path = tree?.pathOf(target, event);
  const outer = current.event;
  state.target = shownTarget;
  state.path = path ?? NO_PATH;
  const finishActivation = path && tree?.activate?.(path, event);

  current.event = event;
  if (path) propagate(path, event, state);
  else runListeners(target, event, state, AT_TARGET, undefined);
  current.event = outer;

  state.phase = NONE;
  state.currentTarget = state.path = null;
  // Outside a tree, Chromium and Node leave a stopped event so.
  if (path) state.flags &= ~(STOPPED | STOPPED_IMMEDIATELY);
  const canceled = (state.flags & CANCELED) !== 0;
  finishActivation?.(canceled);
  return !canceled;
}

/**
 * Dispatches one of the host's own events, which are trusted.
 * @param {object} target
 * @param {Event} event
 * @param {object} [shownTarget]
 */
function fire(target, event, shownTarget = target) {
  const state = stateOf(event);
  state.flags |= TRUSTED;
  return dispatch(target, event, shownTarget, state);
}

module.exports = { callAsCurrent, currentEvent, dispatch, fire, setTree };
