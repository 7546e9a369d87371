'use strict';

const { Event, reinitialize } = require('./event.js');
const { defineInterface, requireArguments } = require('./webidl.js');

class CustomEvent extends Event {
  #detail;

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "construct 'CustomEvent'");
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }

  /** @param {string} type */
  initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
    requireArguments(arguments.length, 1, "execute 'initCustomEvent' on 'CustomEvent'");
    if (reinitialize(this, type, bubbles, cancelable)) this.#detail = detail;
  }
}

defineInterface(CustomEvent);

module.exports = { CustomEvent };
