'use strict';

// A shared worker, as a page sees it.

const { hasEnded } = require('native:net');
const { origin, queueTask } = require('native:page');
const { createChannel } = require('native:ports');
const { fire } = require('../../web/js/dispatch.js');
const { Event } = require('../../web/js/event.js');
const { EventTarget } = require('../../web/js/event_target.js');
const { defineHandlers } = require('../../web/js/handlers.js');
const { defineInterface, domError, isObject, requireArguments } = require('../../web/js/webidl.js');
const { wrapPort } = require('./message_port.js');
const { connect } = require('./shared_threads.js');
const { identityFrom } = require('./worker_thread.js');

class SharedWorker extends EventTarget {
  #port;

  /**
   * @param {string} script
   * @param {unknown} [nameOrOptions]
   */
  constructor(script, nameOrOptions = undefined) {
    requireArguments(arguments.length, 1, "construct 'SharedWorker'");
    super();
    const options = isObject(nameOrOptions ?? {}) ? nameOrOptions : { name: nameOrOptions };
    if (origin === 'null') throw domError('SecurityError', "Access to shared workers is denied to origin 'null'.");
    const identity = identityFrom(script, options, true);
    const [outer, inner] = createChannel();
    this.#port = wrapPort(outer);
    const refuse = () => fire(this, new Event('error', { cancelable: true }));
    if (!hasEnded() && !connect(identity, inner, refuse)) queueTask(refuse);
  }

  get port() {
    return this.#port;
  }
}

defineHandlers(SharedWorker.prototype, ['error']);
defineInterface(SharedWorker);

module.exports = { SharedWorker };
