'use strict';

// A dedicated worker, as its owner sees it.

const { resolve } = require('native:net');
const { origin, originOf, warn } = require('native:page');
const { close, createChannel } = require('native:ports');
const { reserveWorker, startWorker, terminateWorker } = require('native:worker');
const { fire } = require('../../common/js/dispatch.js');
const { DOMException } = require('../../common/js/dom_exception.js');
const { Event } = require('../../common/js/event.js');
const { EventTarget } = require('../../common/js/event_target.js');
const { defineHandlers } = require('../../common/js/handlers.js');
const { defineInterface, requireArguments, toDictionary, toEnum } = require('../../common/js/webidl.js');
const { loadResource } = require('../net/js/load.js');
const { forwardMessages, sendMessage } = require('./messages.js');

/** @import { ErrorDetails } from 'native:worker' */

const CONSTRUCT = "construct 'Worker'";

/** @param {string} given */
function scriptUrl(given) {
  const url = resolve(given);
  if (url === undefined)
    throw new DOMException(`Failed to ${CONSTRUCT}: '${given}' is not a valid URL.`, 'SyntaxError');
  if (url.startsWith('data:') || originOf(url) === origin) return url;
  const reason = `Script at '${url}' cannot be accessed from origin '${origin}'.`;
  throw new DOMException(`Failed to ${CONSTRUCT}: ${reason}`, 'SecurityError');
}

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
  #port;
  #terminated = false;

  /**
   * @param {string} script
   * @param {unknown} [options]
   */
  constructor(script, options = undefined) {
    requireArguments(arguments.length, 1, CONSTRUCT);
    super();
    const { name = '', type = 'classic' } = toDictionary(options, 'WorkerOptions');
    const isModule = toEnum(type, ['classic', 'module'], 'WorkerType') === 'module';
    const url = scriptUrl(`${script}`);
    this.#thread = reserveWorker();
    const [outer, inner] = createChannel();
    this.#port = outer;
    forwardMessages(outer, 'each', this);
    loadResource(url, (error, resource) => {
      if (this.#terminated) return;
      if (resource && resource.status >= 200 && resource.status < 300) {
        const source = { url, name: `${name}`, isModule, file: resource.name, text: resource.text };
        startWorker(this.#thread, source, inner, (details) => announce(this, details));
        return;
      }
      this.#stop();
      // A network error has already been explained.
      if (announce(this) && resource) warn(`renderloop: cannot load the worker ${url}: status ${resource.status}`);
    });
  }

  /**
   * @param {unknown} message
   * @param {unknown} [transfer]
   */
  postMessage(message, transfer = undefined) {
    if (message === undefined) requireArguments(arguments.length, 1, "execute 'postMessage' on 'Worker'");
    sendMessage(this.#port, message, transfer);
  }

  terminate() {
    this.#stop();
  }

  #stop() {
    this.#terminated = true;
    close(this.#port);
    terminateWorker(this.#thread);
  }
}

defineHandlers(Worker.prototype, ['error', 'message', 'messageerror']);
defineInterface(Worker);

module.exports = { Worker };
