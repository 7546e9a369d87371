'use strict';
// Node's `BroadcastChannel`, which keeps the loop alive until it is closed.

const { carry } = require('native:async_context');
const { resource } = require('native:node');
const ports = require('native:ports');
const { deliver } = require('../../../web/js/delivery.js');
const { EventTarget } = require('../../../web/js/event_target.js');
const { defineHandlers } = require('../../../web/js/handlers.js');
const { domError } = require('../../../web/js/webidl.js');
const { handles } = require('./message-port.js');

const errors = () => require('../../js/lib/errors.js');

class BroadcastChannel extends EventTarget {
  #name;
  #handle;
  #resource;

  /** @param {unknown} name */
  constructor(name) {
    if (arguments.length === 0) throw errors().ERR_MISSING_ARGS('name');
    super();
    this.#name = `${name}`;
    this.#handle = ports.joinBroadcast(this.#name);
    this.#resource = resource('MessagePort');
    handles.set(this, this.#handle);
    const receive = carry((/** @type {unknown} */ data) => deliver(this, data));
    ports.listen(this.#handle, 'drain', receive);
  }

  /** @param {any} receiver */
  static #checked(receiver) {
    if (#name in Object(receiver)) return /** @type {BroadcastChannel} */ (receiver);
    throw errors().coded(TypeError, 'ERR_INVALID_THIS', 'Value of "this" must be of type BroadcastChannel');
  }

  get name() {
    return BroadcastChannel.#checked(this).#name;
  }

  get #isOpen() {
    return ports.statusOf(this.#handle) === 'open';
  }

  /** @param {unknown} value */
  postMessage(value) {
    BroadcastChannel.#checked(this);
    if (arguments.length === 0) throw errors().ERR_MISSING_ARGS('message');
    if (!this.#isOpen) throw domError('InvalidStateError', 'BroadcastChannel is closed.');
    ports.post(this.#handle, value);
  }

  close() {
    ports.close(BroadcastChannel.#checked(this).#handle);
    this.#resource.close();
  }

  ref() {
    BroadcastChannel.#checked(this).#resource.ref();
    return this;
  }

  unref() {
    BroadcastChannel.#checked(this).#resource.unref();
    return this;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return #name in this ? `BroadcastChannel { name: '${this.#name}', active: ${this.#isOpen} }` : this;
  }
}

defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);

module.exports = { BroadcastChannel };
