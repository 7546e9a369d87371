'use strict';

const { hasEnded } = require('native:net');
const { globalInterface, isClosing, origin, partition } = require('native:page');
const { close, joinBroadcast, post, statusOf } = require('native:ports');
const { DOMException } = require('../../web/js/dom_exception.js');
const { EventTarget } = require('../../web/js/event_target.js');
const { defineHandlers } = require('../../web/js/handlers.js');
const { defineInterface, requireArguments, shareBrand } = require('../../web/js/webidl.js');
const { forwardMessages } = require('./messages.js');

/**
 * The members that belong to the realm of another window's channel, or `undefined` for any other object.
 * @type {(channel: object) => any}
 */
let ownMembersOf;

class BroadcastChannel extends EventTarget {
  #name;
  #handle;

  static {
    const { postMessage, close } = this.prototype;
    ownMembersOf = shareBrand(this, (it) => (#name in it ? { name: it.#name, postMessage, close } : undefined));
  }

  /** @param {string} name */
  constructor(name) {
    requireArguments(arguments.length, 1, "construct 'BroadcastChannel'");
    super();
    this.#name = `${name}`;
    this.#handle = joinBroadcast(`${partition} ${this.#name}`);
    forwardMessages(this.#handle, 'relayed', this, origin);
  }

  get name() {
    return #name in this ? this.#name : ownMembersOf(this).name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const action = "execute 'postMessage' on 'BroadcastChannel'";
    requireArguments(arguments.length, 1, action);
    if (!(#handle in this)) return void ownMembersOf(this).postMessage.call(this, message);
    if (statusOf(this.#handle) !== 'open') {
      throw new DOMException(`Failed to ${action}: Channel is closed`, 'InvalidStateError');
    }
    // A window that has ended broadcasts nothing more, nor does a worker that has called `close()`.
    if (!(globalInterface === 'Window' ? hasEnded() : isClosing())) post(this.#handle, message);
  }

  close() {
    if (#handle in this) close(this.#handle);
    else ownMembersOf(this).close.call(this);
  }
}

defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);
defineInterface(BroadcastChannel);

module.exports = { BroadcastChannel };
