'use strict';

const { close, createChannel, statusOf } = require('native:ports');
const { EventTarget } = require('../../web/js/event_target.js');
const { defineHandlers, getHandler, setHandler } = require('../../web/js/handlers.js');
const { registerPort } = require('../../web/js/transfer.js');
const { INTERNAL, defineInterface, requireArguments, requireInternal, shareBrand } = require('../../web/js/webidl.js');
const { forwardMessages, sendMessage } = require('./messages.js');

/** @import { PortHandle } from 'native:ports' */

/** @type {(port: MessagePort) => PortHandle} */
let handleOf;

/** @type {(port: MessagePort) => void} */
let start;

class MessagePort extends EventTarget {
  /** @type {PortHandle} */
  #handle;
  #started = false;

  static {
    /** @type {(port: object) => any} */
    const foreign = shareBrand(this, (port) => (#handle in port ? { handle: port.#handle, start } : undefined));
    handleOf = (port) => (#handle in port ? port.#handle : foreign(port).handle);
    start = (port) => {
      // A port's events are made in its own realm.
      if (!(#started in port)) return foreign(port).start(port);
      if (!port.#started) forwardMessages(port.#handle, 'pipe', port);
      port.#started = true;
    };
  }

  /**
   * @param {symbol} [key]
   * @param {any} [handle]
   */
  constructor(key = undefined, handle = undefined) {
    requireInternal(key);
    super();
    this.#handle = handle;
    registerPort(this, handle);
  }

  /**
   * @param {unknown} message
   * @param {unknown} [transfer]
   */
  postMessage(message, transfer = undefined) {
    if (message === undefined) requireArguments(arguments.length, 1, "execute 'postMessage' on 'MessagePort'");
    const handle = handleOf(this);
    // A port that is no longer entangled does not even look at the message.
    if ((typeof message === 'object' || typeof message === 'function') && statusOf(handle) !== 'open') return;
    sendMessage(handle, message, transfer);
  }

  start() {
    start(this);
  }

  close() {
    close(handleOf(this));
  }

  get onmessage() {
    return getHandler(this, 'message');
  }

  set onmessage(handler) {
    setHandler(this, 'message', handler);
    start(this);
  }
}

/** @param {PortHandle} handle */
const wrapPort = (handle) => new MessagePort(INTERNAL, handle);

class MessageChannel {
  #ports = createChannel().map(wrapPort);

  get port1() {
    return this.#ports[0];
  }

  get port2() {
    return this.#ports[1];
  }
}

defineHandlers(MessagePort.prototype, ['messageerror']);
defineInterface(MessagePort);
defineInterface(MessageChannel);

module.exports = { MessageChannel, MessagePort, wrapPort };
