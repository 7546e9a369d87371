'use strict';
// What a thread was started with, and a worker's first and last steps.

/** @typedef {{ code: string } | { path: string }} Entry */

const thread = {
  /** @type {object | null} */
  parentPort: null,
  /** @type {unknown} */
  workerData: null,
  name: '',
  environmentData: new Map(),
};

/** @param {import('native:ports').PortHandle} handle */
function startWorker(handle) {
  const { receiveMessageOnPort, wrapPort } = require('./message-port.js');
  const parentPort = wrapPort(handle);
  const { entry, argv, execArgv, environment, stdio, ...given } = receiveMessageOnPort(parentPort)?.message ?? {};
  Object.assign(thread, given, { parentPort });
  const { launch, runProgram } = require('../../js/main.js');
  Object.assign(launch, { execArgv, environment: environment ?? [] });
  if (environment === undefined) require('../../process/js/environment.js').followSharedVariables();
  if (stdio) require('./stdio.js').adoptStreams(stdio.port, stdio.names);
  if ('code' in entry) {
    runProgram('[worker eval]', undefined, entry.code, undefined, ['[worker eval]', ...argv]);
  } else {
    const path = require('../../modules/js/commonjs.js').Module._resolveFilename(entry.path);
    runProgram(path, path, require('native:sources').readText(path), undefined, argv);
  }
}

/**
 * Copies an uncaught error for the parent. Cloning keeps an error's type, message and stack, and the rest goes beside it.
 * @param {unknown} error
 */
function copyError(error) {
  const { serialize } = require('native:clone');
  const isCloneable = (/** @type {unknown} */ value) => {
    try {
      return Boolean(serialize(value));
    } catch {
      return false;
    }
  };
  if (!isCloneable(error)) return serialize([require('../../../web/js/inspect.js').inspect(error)]);
  const fields = error instanceof Error ? Object.entries(error).filter(isCloneable) : undefined;
  return serialize([error, fields && Object.fromEntries(fields)]);
}

module.exports = { copyError, startWorker, thread };
