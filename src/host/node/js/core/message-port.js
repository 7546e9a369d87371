'use strict';
// Node's `MessagePort`: an `EventTarget` that also has an emitter's methods, and that keeps the loop alive while it has
// a `message` listener.

const { carry, inContextOf, resume, stamp } = require('native:async_context');
const { inClosePhase, resource } = require('native:node');
const ports = require('native:ports');
const { EventTarget } = require('../../../common/js/event_target.js');
const { defineHandlers } = require('../../../common/js/handlers.js');
const {
  addListener,
  listenersChanged,
  listenersOf,
  removeListener,
  typesOf,
} = require('../../../common/js/listeners.js');
const { registerPort, send, setPortFactory } = require('../../../common/js/transfer.js');

/** @import { Resource } from 'native:node' */
/** @import { PortHandle } from 'native:ports' */

const { post } = ports;
const errors = () => require('../lib/errors.js');

/**
 * An emitter's listener gets a plain value where an `EventTarget`'s gets an event. This leads from the adapter that
 * does that to the listener.
 * @type {WeakMap<Function, Function>}
 */
const adapted = new WeakMap();

/** @type {(target: object, event: any) => boolean} */
const fire = (target, event) => require('../../../common/js/dispatch.js').fire(target, event);

/**
 * The first call loads the real function, which then takes this one's place.
 * @type {(target: object, data: unknown, arrived?: object[]) => void}
 */
let deliver = (target, data, arrived) =>
  (deliver = require('../../../common/js/delivery.js').deliver)(target, data, arrived);

/** @type {(target: object, type: string, listener: Function, once: boolean) => void} */
function addPlainListener(target, type, listener, once) {
  require('../lib/validators.js').validateFunction(listener, 'listener');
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
    const { CustomEvent } = require('../../../common/js/custom_event.js');
    const { messageEvent } = require('../../../common/js/message_event.js');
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

/**
 * The handle of a `MessagePort` or a `BroadcastChannel`.
 * @type {WeakMap<object, PortHandle>}
 */
const handles = new WeakMap();

/** Lets only this file make ports. */
const INTERNAL = Symbol('internal');

/** As in Node, a port stays open until it is closed, even if the script can no longer reach it. */
const open = new Set();

class MessagePort extends NodeEventTarget {
  #handle;
  /** @type {Resource | undefined} */
  #resource;
  /**
   * Whether messages are delivered. Undefined while not even the peer's closing is listened for.
   * @type {boolean | undefined}
   */
  #isStarted;
  #isClosing = false;
  #hasListeners = false;
  /**
   * The only `message` listener, if it is an emitter's. It needs no event, and no dispatch.
   * @type {Function | undefined}
   */
  #sole;

  /**
   * @param {symbol} key
   * @param {PortHandle} handle
   */
  constructor(key, handle) {
    if (key !== INTERNAL) throw errors().coded(TypeError, 'ERR_CONSTRUCT_CALL_INVALID', 'Constructor cannot be called');
    super();
    this.#handle = handle;
    handles.set(this, handle);
    open.add(this);
    stamp(this);
    registerPort(this, handle);
  }

  /**
   * @param {unknown} value
   * @param {any} [transfer]
   */
  postMessage(value, transfer) {
    if (this.#isClosing) return;
    if (transfer === undefined) post(this.#handle, value);
    else sendWithTransfer(this.#handle, value, transfer);
  }

  start() {
    this.#listen(true);
  }

  /** @param {Function} [callback] */
  close(callback) {
    if (typeof callback === 'function') this.once('close', callback);
    if (this.#isClosing) return;
    this.#isClosing = true;
    ports.retire(this.#handle);
    inClosePhase(() => {
      ports.close(this.#handle);
      open.delete(this);
      this.unref();
      resume(this);
      if (this.listenerCount('close') > 0) fire(this, new (require('../../../common/js/event.js').Event)('close'));
    });
  }

  ref() {
    if (this.#isClosing) return;
    this.#resource ??= resource('MessagePort');
    this.#listen(this.#isStarted ?? false);
  }

  unref() {
    this.#resource?.close();
    this.#resource = undefined;
  }

  hasRef() {
    return this.#resource !== undefined;
  }

  /** @type {(type: string, count: number) => void} */
  [listenersChanged](type, count) {
    if (type !== 'message') {
      this.#listen(this.#isStarted ?? false);
      return;
    }
    const [first] = listenersOf(this, type);
    this.#sole = count === 1 && !first.once ? adapted.get(first.callback) : undefined;
    const hadListeners = this.#hasListeners;
    this.#hasListeners = count > 0;
    this.#listen(count > 0);
    if (count === 0) this.unref();
    else if (!hadListeners) this.ref();
  }

  /** @param {boolean} isStarted */
  #listen(isStarted) {
    if (this.#isClosing || this.#isStarted === isStarted) return;
    this.#isStarted = isStarted;
    ports.pause(this.#handle);
    /** @type {import('native:ports').Receiver} */
    const receive = (data, arrived) => {
      try {
        if (this.#sole !== undefined) this.#sole(data);
        else deliver(this, data, arrived);
      } catch (error) {
        require('native:host').reportException(error);
      }
    };
    ports.listen(this.#handle, 'drain', inContextOf(this, receive), () => this.close());
    if (!isStarted) ports.pause(this.#handle);
  }
}

defineHandlers(MessagePort.prototype, ['message', 'messageerror']);

/** @param {PortHandle} handle */
const wrapPort = (handle) => new MessagePort(INTERNAL, handle);

setPortFactory(wrapPort);

/** @type {(handle: PortHandle, value: unknown, transfer: any) => void} */
function sendWithTransfer(handle, value, transfer) {
  const list = [...(transfer?.[Symbol.iterator] ? transfer : (transfer?.transfer ?? []))];
  send(handle, value, list);
  // A port that has been sent away closes on this side.
  for (const item of list) if (item instanceof MessagePort) item.close();
}

class MessageChannel {
  constructor() {
    const [first, second] = ports.createChannel();
    this.port1 = wrapPort(first);
    this.port2 = wrapPort(second);
  }
}

class BroadcastChannel extends EventTarget {
  #name;
  #handle;
  #resource = resource('MessagePort');

  /** @param {unknown} name */
  constructor(name) {
    if (arguments.length === 0) throw errors().ERR_MISSING_ARGS('name');
    super();
    this.#name = `${name}`;
    this.#handle = ports.joinBroadcast(this.#name);
    handles.set(this, this.#handle);
    ports.listen(
      this.#handle,
      'drain',
      carry((/** @type {unknown} */ data) => deliver(this, data)),
    );
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} value */
  postMessage(value) {
    if (ports.statusOf(this.#handle) !== 'open') {
      const { DOMException } = require('../../../common/js/dom_exception.js');
      throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    }
    post(this.#handle, value);
  }

  close() {
    ports.close(this.#handle);
    this.#resource.close();
  }

  ref() {
    this.#resource.ref();
    return this;
  }

  unref() {
    this.#resource.unref();
    return this;
  }
}

defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);

/** @param {object} port */
function receiveMessageOnPort(port) {
  const handle = handles.get(port);
  if (handle === undefined) throw errors().ERR_INVALID_ARG_TYPE('port', 'MessagePort', port);
  const message = ports.takeMessage(handle);
  return message && { message: message[0] };
}

module.exports = {
  BroadcastChannel,
  MessageChannel,
  MessagePort,
  receiveMessageOnPort,
  sendWithTransfer,
  wrapPort,
};
