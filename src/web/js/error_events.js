'use strict';

const { Event } = require('./event.js');
const { defineInterface, requireArguments, toDictionary } = require('./webidl.js');

class ErrorEvent extends Event {
  #details;

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "construct 'ErrorEvent'");
    super(type, init);
    const { colno, error, filename = '', lineno, message = '' } = toDictionary(init, 'ErrorEventInit');
    this.#details = { message: `${message}`, filename: `${filename}`, lineno: lineno >>> 0, colno: colno >>> 0, error };
  }

  get message() {
    return this.#details.message;
  }

  get filename() {
    return this.#details.filename;
  }

  get lineno() {
    return this.#details.lineno;
  }

  get colno() {
    return this.#details.colno;
  }

  get error() {
    return this.#details.error;
  }
}

class PromiseRejectionEvent extends Event {
  #promise;
  #reason;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init) {
    requireArguments(arguments.length, 2, "construct 'PromiseRejectionEvent'");
    super(type, init);
    const { promise, reason } = toDictionary(init, 'PromiseRejectionEventInit');
    if (promise === undefined) {
      throw new TypeError("Failed to construct 'PromiseRejectionEvent': Required member 'promise' is undefined.");
    }
    this.#promise = require('native:inspect').classOf(promise) === 'Promise' ? promise : Promise.resolve(promise);
    this.#reason = reason;
  }

  get promise() {
    return this.#promise;
  }

  get reason() {
    return this.#reason;
  }
}

defineInterface(ErrorEvent);
defineInterface(PromiseRejectionEvent);

module.exports = { ErrorEvent, PromiseRejectionEvent };
