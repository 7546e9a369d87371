'use strict';
// An `EventTarget` that also has an emitter's methods.

const { EventTarget } = require('../../../web/js/event_target.js');
const { addListener, listenersOf, removeListener, typesOf } = require('../../../web/js/listeners.js');

/**
 * An emitter's listener gets a plain value where an `EventTarget`'s gets an event. This leads from the adapter that
 * does that to the listener.
 * @type {WeakMap<Function, Function>}
 */
const adapted = new WeakMap();

/** @type {(target: object, event: any) => boolean} */
const fire = (target, event) => require('../../../web/js/dispatch.js').fire(target, event);

/** @type {(target: object, type: string, listener: Function, once: boolean) => void} */
function addPlainListener(target, type, listener, once) {
  require('./validators.js').validateFunction(listener, 'listener');
  if (listenersOf(target, type).some(({ callback }) => adapted.get(callback) === listener)) return;
  const adapter = (/** @type {any} */ event) =>
    listener.call(target, 'data' in event ? event.data : (event.detail ?? event));
  adapted.set(adapter, listener);
  addListener(target, type, adapter, false, once);
}

class NodeEventTarget extends EventTarget {
  #maxListeners = 10;

  /** @type {(type: string, listener: Function) => this} */
  on(type, listener) {
    addPlainListener(this, type, listener, false);
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  addListener(type, listener) {
    return this.on(type, listener);
  }

  /** @type {(type: string, listener: Function) => this} */
  once(type, listener) {
    addPlainListener(this, type, listener, true);
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  off(type, listener) {
    const entry = listenersOf(this, type).find(({ callback }) => (adapted.get(callback) ?? callback) === listener);
    if (entry) removeListener(this, type, entry);
    return this;
  }

  /** @type {(type: string, listener: Function) => this} */
  removeListener(type, listener) {
    return this.off(type, listener);
  }

  /** @param {string} [type] */
  removeAllListeners(type) {
    for (const name of type === undefined ? this.eventNames() : [type]) {
      for (const entry of listenersOf(this, name)) removeListener(this, name, entry);
    }
    return this;
  }

  /** @type {(type: string, value?: unknown) => boolean} */
  emit(type, value) {
    const hasListeners = this.listenerCount(type) > 0;
    const { CustomEvent } = require('../../../web/js/custom_event.js');
    const { messageEvent } = require('../../../web/js/message_event.js');
    fire(this, type === 'message' ? messageEvent(value) : new CustomEvent(type, { detail: value }));
    return hasListeners;
  }

  eventNames() {
    return typesOf(this);
  }

  /** @param {string} type */
  listenerCount(type) {
    return listenersOf(this, type).length;
  }

  getMaxListeners() {
    return this.#maxListeners;
  }

  /** @param {number} limit */
  setMaxListeners(limit) {
    this.#maxListeners = limit;
    return this;
  }
}

module.exports = { NodeEventTarget, adapted, fire };
