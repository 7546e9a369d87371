'use strict';

// Starts a worker's thread, for `Worker` and `SharedWorker`.

const { resolve } = require('native:net');
const { origin, originOf, warn } = require('native:page');
const { close, createChannel } = require('native:ports');
const { reserveWorker, startWorker, terminateWorker } = require('native:worker');
const { DOMException } = require('../../web/js/dom_exception.js');
const { toDictionary, toEnum } = require('../../web/js/webidl.js');
const { loadResource } = require('../net/js/load.js');

/** @import { ErrorDetails, WorkerIdentity } from 'native:worker' */

/**
 * Reads the arguments of a worker's constructor.
 * @type {(script: unknown, options: unknown, isShared: boolean) => WorkerIdentity & { credentials: string }}
 */
function identityFrom(script, options, isShared) {
  const given = `${script}`;
  const { credentials = 'same-origin', name = '', type = 'classic' } = toDictionary(options, 'WorkerOptions');
  const identity = {
    credentials: toEnum(credentials, ['omit', 'same-origin', 'include'], 'RequestCredentials'),
    name: `${name}`,
    isModule: toEnum(type, ['classic', 'module'], 'WorkerType') === 'module',
    isShared,
  };
  const failed = `Failed to construct '${isShared ? 'SharedWorker' : 'Worker'}'`;
  const url = resolve(given);
  if (url === undefined) throw new DOMException(`${failed}: '${given}' is not a valid URL.`, 'SyntaxError');
  if (url.startsWith('data:') || originOf(url) === origin) return { ...identity, url };
  throw new DOMException(`${failed}: Script at '${url}' cannot be accessed from origin '${origin}'.`, 'SecurityError');
}

/** A thread from the moment that its script is asked for. Messages on its `port` wait until that script has run. */
class WorkerThread {
  #handle = reserveWorker();
  #stopped = false;

  /**
   * @param {WorkerIdentity} identity
   * @param {(details?: ErrorDetails) => boolean} onError Is given each error that the worker left unhandled, or nothing
   *   if it could not be loaded. Returns whether the error is still unhandled.
   */
  constructor(identity, onError) {
    const [outer, inner] = createChannel();
    this.port = outer;
    loadResource(identity.url, (_, resource) => {
      if (this.#stopped) return;
      if (resource?.ok) {
        startWorker(this.#handle, { ...identity, file: resource.name, text: resource.text }, inner, onError);
        return;
      }
      this.stop();
      // A network error has already been explained.
      if (onError() && resource) warn(`renderloop: cannot load the worker ${identity.url}: status ${resource.status}`);
    });
  }

  stop() {
    this.#stopped = true;
    close(this.port);
    terminateWorker(this.#handle);
  }
}

module.exports = { WorkerThread, identityFrom };
