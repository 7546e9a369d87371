'use strict';
// What a thread was started with, and a worker's first and last steps.

const ports = require('native:ports');

/** @import { PortHandle } from 'native:ports' */
/** @typedef {{ code: string } | { path: string }} Entry */
/** @typedef {string | Uint8Array | null} Chunk Null ends a stream. */
/**
 * What a worker tells its parent on the control port.
 * @typedef {'online' | [fd: 1 | 2, chunks: (string | Uint8Array)[] | null] | [type: 'error', error: any, fields?: object]} Notice
 */
/**
 * What a parent tells its worker there: that it wants more of stdout (1) or stderr (2), or a chunk of stdin.
 * @typedef {1 | 2 | Chunk} Order
 */

const thread = {
  /** @type {object | null} */
  parentPort: null,
  /** @type {unknown} */
  workerData: null,
  name: '',
  environmentData: new Map(),
  hasStdin: false,
  /** @type {PortHandle} */
  control: /** @type {any} */ (undefined),
};

/**
 * The orders that came before the worker started.
 * @type {Order[]}
 */
const earlyOrders = [];

/** @param {Order} order */
const obey = (order) => require('./own-streams.js').obey(order);

/** Called from Rust. */
const takeEarlyOrders = () => earlyOrders.splice(0).forEach(obey);

/** @type {(control: PortHandle, handle: PortHandle) => void} */
function startWorker(control, handle) {
  thread.control = control;
  for (let order; (order = ports.takeMessage(control));) earlyOrders.push(order[0]);
  ports.listen(control, 'drain', obey);
  ports.markInternal(control);
  ports.notify(control, 'online');
  const { receiveMessageOnPort, wrapPort } = require('./message-port.js');
  const parentPort = wrapPort(handle);
  const { entry, argv, execArgv, environment, ...given } = receiveMessageOnPort(parentPort)?.message ?? {};
  Object.assign(thread, given, { parentPort });
  const { launch, runProgram } = require('../../js/main.js');
  Object.assign(launch, { execArgv, environment: environment ?? [] });
  if (environment === undefined) require('../../process/js/environment.js').followSharedVariables();
  if ('code' in entry) {
    runProgram('[worker eval]', undefined, entry.code, undefined, ['[worker eval]', ...argv]);
  } else {
    const path = require('../../modules/js/commonjs.js').Module._resolveFilename(entry.path);
    runProgram(path, path, require('native:sources').readText(path), undefined, argv);
  }
}

/**
 * Sends an uncaught error to the parent. Cloning keeps an error's type, message and stack, and the rest goes beside it.
 * @param {unknown} error
 */
function sendError(error) {
  const { serialize } = require('native:clone');
  const isCloneable = (/** @type {unknown} */ value) => {
    try {
      return Boolean(serialize(value));
    } catch {
      return false;
    }
  };
  const copy = isCloneable(error) ? error : require('../../../web/js/inspect.js').inspect(error);
  const fields = copy instanceof Error ? Object.fromEntries(Object.entries(copy).filter(isCloneable)) : undefined;
  ports.post(thread.control, ['error', copy, fields]);
}

module.exports = { sendError, startWorker, takeEarlyOrders, thread };
