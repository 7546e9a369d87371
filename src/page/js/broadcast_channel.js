'use strict';

const { hasEnded } = require('native:net');
const { globalInterface, isClosing, origin, partition } = require('native:page');
const { close, joinBroadcast, post, statusOf } = require('native:ports');
const { DOMException } = require('../../web/js/dom_exception.js');
const { EventTarget } = require('../../web/js/event_target.js');
const { defineHandlers } = require('../../web/js/handlers.js');
const { defineInterface, requireArguments } = require('../../web/js/webidl.js');
const { forwardMessages } = require('./messages.js');

class BroadcastChannel extends EventTarget {
  #name;
  #handle;

  /** @param {string} name */
  constructor(name) {
    requireArguments(arguments.length, 1, "construct 'BroadcastChannel'");
    super();
    this.#name = `${name}`;
    this.#handle = joinBroadcast(`${partition} ${this.#name}`);
    forwardMessages(this.#handle, 'relayed', this, origin);
  }

  get name() {
    return this.#name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const action = "execute 'postMessage' on 'BroadcastChannel'";
    requireArguments(arguments.length, 1, action);
    if (statusOf(this.#handle) !== 'open') {
      throw new DOMException(`Failed to ${action}: Channel is closed`, 'InvalidStateError');
    }
    // A window that has ended broadcasts nothing more, nor does a worker that has called `close()`.
    if (!(globalInterface === 'Window' ? hasEnded() : isClosing())) post(this.#handle, message);
  }

  close() {
    close(this.#handle);
  }
}

defineHandlers(BroadcastChannel.prototype, ['message', 'messageerror']);
defineInterface(BroadcastChannel);

module.exports = { BroadcastChannel };
