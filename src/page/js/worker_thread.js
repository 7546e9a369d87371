'use strict';

// Starts a worker's thread, for `Worker` and `SharedWorker`.

const { resolve } = require('native:net');
const { origin, originOf, warn } = require('native:page');
const { close, createChannel } = require('native:ports');
const { reserveWorker, startWorker, terminateWorker } = require('native:worker');
const { DOMException } = require('../../web/js/dom_exception.js');
const { toDictionary, toEnum } = require('../../web/js/webidl.js');
const { loadResource } = require('../net/js/load.js');

/** @import { PortHandle } from 'native:ports' */
/** @import { ErrorDetails, WorkerHandle, WorkerIdentity } from 'native:worker' */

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

/**
 * A thread from the moment that it is asked for. Messages on its `port` wait until its script has run. It is plain data,
 * since the windows that share a worker each have their own copy of this module.
 * @typedef {object} Thread
 * @property {WorkerIdentity} identity
 * @property {WorkerHandle} handle
 * @property {PortHandle} port
 * @property {PortHandle | undefined} innerPort Present until it is started or stopped.
 */

/** @type {(identity: WorkerIdentity) => Thread} */
function reserveThread(identity) {
  const handle = reserveWorker();
  const [port, innerPort] = createChannel();
  return { identity, handle, port, innerPort };
}

/**
 * Loads the script on this global's behalf, and starts the thread.
 * @param {Thread} thread
 * @param {(details?: ErrorDetails) => boolean} onError Is given each error that the worker left unhandled, or nothing
 *   if it could not be loaded. Returns whether the error is still unhandled.
 */
function startThread(thread, onError) {
  const { identity, handle } = thread;
  loadResource(identity.url, (_, resource) => {
    if (thread.innerPort === undefined) return;
    if (resource?.ok) {
      startWorker(handle, { ...identity, file: resource.name, text: resource.text }, thread.innerPort, onError);
      thread.innerPort = undefined;
      return;
    }
    stopThread(thread);
    // A network error has already been explained.
    if (onError() && resource) warn(`renderloop: cannot load the worker ${identity.url}: status ${resource.status}`);
  });
}

/** @param {Thread} thread */
function stopThread(thread) {
  thread.innerPort = undefined;
  close(thread.port);
  terminateWorker(thread.handle);
}

module.exports = { identityFrom, reserveThread, startThread, stopThread };
