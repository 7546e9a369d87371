'use strict';

// A dedicated worker, as its owner sees it.

const { fire } = require('../../web/js/dispatch.js');
const { Event } = require('../../web/js/event.js');
const { EventTarget } = require('../../web/js/event_target.js');
const { defineHandlers } = require('../../web/js/handlers.js');
const { defineInterface, requireArguments } = require('../../web/js/webidl.js');
const { forwardMessages, sendMessage } = require('./messages.js');
const { identityFrom, reserveThread, startThread, stopThread } = require('./worker_thread.js');

/** @import { ErrorDetails } from 'native:worker' */

/**
 * An error that the worker left unhandled goes to its `Worker` object, and then to the owner's global.
 * @param {Worker} worker
 * @param {ErrorDetails} [details] None if the script could not be loaded.
 * @returns {boolean} whether the error is still unhandled
 */
function announce(worker, details) {
  if (details === undefined) return fire(worker, new Event('error', { cancelable: true }));
  const { announceError, fireError } = require('./errors.js');
  return fireError(worker, details, null) && announceError(details, null);
}

class Worker extends EventTarget {
  #thread;

  /**
   * @param {string} script
   * @param {unknown} [options]
   */
  constructor(script, options = undefined) {
    requireArguments(arguments.length, 1, "construct 'Worker'");
    super();
    this.#thread = reserveThread(identityFrom(script, options, false));
    startThread(this.#thread, (details) => announce(this, details));
    forwardMessages(this.#thread.port, 'each', this);
  }

  /**
   * @param {unknown} message
   * @param {unknown} [transfer]
   */
  postMessage(message, transfer = undefined) {
    if (message === undefined) requireArguments(arguments.length, 1, "execute 'postMessage' on 'Worker'");
    sendMessage(this.#thread.port, message, transfer);
  }

  terminate() {
    stopThread(this.#thread);
  }
}

defineHandlers(Worker.prototype, ['error', 'message', 'messageerror']);
defineInterface(Worker);

module.exports = { Worker };
