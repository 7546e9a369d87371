'use strict';
// Node's `MessagePort`, which keeps the loop alive while it has a `message` listener.

const { inContextOf, resume, stamp } = require('native:async_context');
const { inClosePhase, resource } = require('native:node');
const ports = require('native:ports');
const { defineHandlers } = require('../../../web/js/handlers.js');
const { listenersChanged, listenersOf } = require('../../../web/js/listeners.js');
const { registerPort, send, setPortFactory } = require('../../../web/js/transfer.js');
const { domError } = require('../../../web/js/webidl.js');
const { NodeEventTarget, adapted, fire } = require('../../js/lib/node-event-target.js');

/** @import { Resource } from 'native:node' */
/** @import { PortHandle } from 'native:ports' */

const { post } = ports;
const errors = () => require('../../js/lib/errors.js');

/**
 * The first call loads the real function, which then takes this one's place.
 * @type {(target: object, data: unknown, arrived?: object[]) => void}
 */
let deliver = (target, data, arrived) =>
  (deliver = require('../../../web/js/delivery.js').deliver)(target, data, arrived);

/**
 * The handle of a `MessagePort` or a `BroadcastChannel`.
 * @type {WeakMap<object, PortHandle>}
 */
const handles = new WeakMap();

/** Lets only this file make ports. */
const INTERNAL = Symbol('internal');

/** As in Node, a port stays open until it is closed, even if the script can no longer reach it. */
const open = new Set();

/** @type {(port: MessagePort) => boolean} Whether it has begun to close, or has closed. */
let isClosing;

class MessagePort extends NodeEventTarget {
  #handle;
  /** @type {Resource | undefined} */
  #resource;
  /**
   * Whether messages are delivered. Undefined only while the port is being made.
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

  static {
    isClosing = (port) => #isClosing in port && port.#isClosing;
  }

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
    // A port closes with its peer, whether or not anybody listens.
    this.#listen(false);
  }

  /**
   * @param {unknown} value
   * @param {any} [transfer]
   */
  postMessage(value, transfer) {
    if (arguments.length === 0)
      throw errors().coded(TypeError, 'ERR_MISSING_ARGS', 'Not enough arguments to MessagePort.postMessage');
    if (this.#isClosing) checkedTransferList(transfer ?? [], this.#handle);
    else if (transfer === undefined) post(this.#handle, value);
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
      if (this.listenerCount('close') > 0) fire(this, new (require('../../../web/js/event.js').Event)('close'));
    });
  }

  ref() {
    if (this.#isClosing) return;
    this.#resource ??= resource('MessagePort');
  }

  unref() {
    this.#resource?.close();
    this.#resource = undefined;
  }

  hasRef() {
    return this.#resource !== undefined;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    if (!(#handle in this)) return this;
    const Shown = { MessagePort: class {} }.MessagePort;
    return Object.assign(new Shown(), { active: !this.#isClosing, refed: this.hasRef() }, this);
  }

  /** @type {(type: string, count: number) => void} */
  [listenersChanged](type, count) {
    if (type !== 'message') return;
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

/**
 * Undefined for what cannot be iterated.
 * @param {any} value
 */
function listFrom(value) {
  if (typeof value !== 'object' || typeof value?.[Symbol.iterator] !== 'function') return undefined;
  const iterator = value[Symbol.iterator]();
  return typeof iterator?.next === 'function' ? Array.from({ [Symbol.iterator]: () => iterator }) : undefined;
}

/** @param {any} transfer A list, or options that hold one. */
function transferListOf(transfer) {
  const isList = typeof transfer !== 'object' || transfer?.[Symbol.iterator] !== undefined;
  if (!isList && transfer?.transfer === undefined) return [];
  const list = listFrom(isList ? transfer : transfer.transfer);
  if (list) return list;
  const message = `Optional ${isList ? 'transferList' : 'options.transfer'} argument must be an iterable`;
  throw errors().coded(TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * What Node has against a transfer list, where it is stricter than a browser or has other words.
 * @param {any[]} list
 * @param {PortHandle} sender
 */
function objectionTo(list, sender) {
  const seen = new Set();
  for (const item of list) {
    const isPort = item instanceof MessagePort;
    if (isPort && handles.get(item) === sender) return 'Transfer list contains source port';
    if (isPort && isClosing(item)) return 'MessagePort in transfer list is already detached';
    if (seen.has(item)) return `Transfer list contains duplicate ${isPort ? 'MessagePort' : 'ArrayBuffer'}`;
    seen.add(item);
  }
  return undefined;
}

/** @type {(transfer: unknown, sender: PortHandle) => unknown[]} */
function checkedTransferList(transfer, sender) {
  const list = transferListOf(transfer);
  const objection = objectionTo(list, sender);
  if (objection === undefined) return list;
  throw domError('DataCloneError', objection);
}

/** @type {(handle: PortHandle, value: unknown, transfer: unknown) => void} */
function sendWithTransfer(handle, value, transfer) {
  const list = checkedTransferList(transfer, handle);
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

/** @param {object} port */
function receiveMessageOnPort(port) {
  const handle = handles.get(port);
  if (handle === undefined)
    throw errors().coded(TypeError, 'ERR_INVALID_ARG_TYPE', 'The "port" argument must be a MessagePort instance');
  const message = ports.takeMessage(handle);
  return message && { message: message[0] };
}

module.exports = {
  MessageChannel,
  MessagePort,
  handles,
  receiveMessageOnPort,
  sendWithTransfer,
  wrapPort,
};
