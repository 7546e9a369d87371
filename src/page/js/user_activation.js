'use strict';

// Whether the user has clicked or typed: https://html.spec.whatwg.org/#the-useractivation-interface

const { timestamp } = require('native:host');
const { INTERNAL, cloneAs, defineInterface, requireInternal } = require('../../web/js/webidl.js');

/** For how many milliseconds a click or a key counts as recent. */
const TRANSIENT = 5000;

/** When the user last clicked or typed. */
let activatedAt = -Infinity;

function noteActivation() {
  activatedAt = timestamp();
}

/** @typedef {{ hasBeenActive: boolean, isActive: boolean }} Activation */

/** @returns {Activation} */
function present() {
  return { hasBeenActive: activatedAt > -Infinity, isActive: timestamp() - activatedAt < TRANSIENT };
}

class UserActivation {
  #snapshot;

  /**
   * @param {symbol} [key]
   * @param {Activation} [snapshot] Without one, it follows the page.
   */
  constructor(key = undefined, snapshot = undefined) {
    requireInternal(key);
    this.#snapshot = snapshot;
  }

  get hasBeenActive() {
    return (this.#snapshot ?? present()).hasBeenActive;
  }

  get isActive() {
    return (this.#snapshot ?? present()).isActive;
  }
}

defineInterface(UserActivation);

/** What travels in the place of a message that is posted with `includeUserActivation`. */
class WithActivation {
  /** @param {unknown} data */
  constructor(data) {
    this.data = data;
  }

  [cloneAs]() {
    return ['page/js/user_activation.js', { data: this.data, activation: present() }];
  }
}

/** @param {{ data: unknown, activation: Activation }} state */
function revive({ data, activation }) {
  const { Annotated } = require('./messages.js');
  return new Annotated(data, new UserActivation(INTERNAL, activation));
}

module.exports = {
  UserActivation,
  WithActivation,
  noteActivation,
  present,
  revive,
  userActivation: new UserActivation(INTERNAL),
};
