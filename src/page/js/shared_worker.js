'use strict';

// A shared worker, as a page sees it. It is shared only among the top window's `SharedWorker` objects.

const { isMainWindow, queueTask } = require('native:page');
const { createChannel, listen, post } = require('native:ports');
const { fire } = require('../../web/js/dispatch.js');
const { Event } = require('../../web/js/event.js');
const { EventTarget } = require('../../web/js/event_target.js');
const { defineHandlers } = require('../../web/js/handlers.js');
const { defineInterface, isObject, requireArguments, unsupported } = require('../../web/js/webidl.js');
const { wrapPort } = require('./message_port.js');
const { WorkerThread, identityFrom } = require('./worker_thread.js');

/**
 * @typedef {object} Running
 * @property {ReturnType<typeof identityFrom>} identity
 * @property {InstanceType<typeof WorkerThread>} thread
 * @property {SharedWorker[]} clients Those to tell if it cannot be loaded.
 */

/**
 * By URL and name.
 * @type {Map<string, Running>}
 */
const running = new Map();

/** @param {SharedWorker} client */
const refuse = (client) => fire(client, new Event('error', { cancelable: true }));

/** @type {(key: string, identity: Running['identity']) => Running} */
function launch(key, identity) {
  const forget = () => void (running.get(key) === worker && running.delete(key));
  const thread = new WorkerThread(identity, (details) => {
    // What its script throws reaches only the console.
    if (details !== undefined) return true;
    forget();
    return worker.clients.map(refuse).includes(true);
  });
  /** @type {Running} */
  const worker = { identity, thread, clients: [] };
  listen(thread.port, 'each', () => {}, forget);
  running.set(key, worker);
  return worker;
}

class SharedWorker extends EventTarget {
  #port;

  /**
   * @param {string} script
   * @param {unknown} [nameOrOptions]
   */
  constructor(script, nameOrOptions = undefined) {
    requireArguments(arguments.length, 1, "construct 'SharedWorker'");
    super();
    if (!isMainWindow) throw unsupported('a SharedWorker in an iframe or a pop-up');
    const identity = identityFrom(
      script,
      isObject(nameOrOptions ?? {}) ? nameOrOptions : { name: nameOrOptions },
      true,
    );
    const key = `${identity.url} ${identity.name}`;
    const worker = running.get(key) ?? launch(key, identity);
    const [outer, inner] = createChannel();
    this.#port = wrapPort(outer);
    if (worker.identity.isModule === identity.isModule && worker.identity.credentials === identity.credentials) {
      worker.clients.push(this);
      post(worker.thread.port, null, [], [inner]);
    } else {
      queueTask(() => refuse(this));
    }
  }

  get port() {
    return this.#port;
  }
}

defineHandlers(SharedWorker.prototype, ['error']);
defineInterface(SharedWorker);

module.exports = { SharedWorker };
