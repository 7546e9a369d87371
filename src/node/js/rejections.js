'use strict';
// Promises that are still rejected with no handler once the ticks and microtasks have drained.

const { change, resume } = require('native:async_context');
const { takeRejections } = require('native:engine');
const { version } = require('native:node');
const { throwUncaught } = require('native:process');
const { flagValue } = require('../process/js/flags.js');
const process = require('../process/js/process.js');
const { emitWarning } = require('../process/js/warnings.js');

const CAUSES =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

const mode = flagValue('--unhandled-rejections') ?? (version === 10 ? 'warn-unless-heard' : 'throw');

/** @type {WeakMap<object, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {any} reason */
const isErrorLike = (reason) => typeof reason === 'object' && reason !== null && 'stack' in reason;

/** @param {unknown} reason */
const show = (reason) =>
  typeof reason === 'string' ? reason : require('../../web/js/inspect.js').inspect(reason, { customInspect: false });

/** @param {unknown} reason */
function asError(reason) {
  if (isErrorLike(reason)) return reason;
  class UnhandledPromiseRejection extends Error {
    code = 'ERR_UNHANDLED_REJECTION';
  }
  Object.defineProperty(UnhandledPromiseRejection.prototype, 'name', { value: 'UnhandledPromiseRejection' });
  return new UnhandledPromiseRejection(`${CAUSES} The promise rejected with the reason "${show(reason)}".`);
}

/**
 * @param {unknown} reason
 * @param {number} id
 */
function warnOfRejection(reason, id) {
  const advice =
    version === 10
      ? ''
      : ' To terminate the node process on unhandled promise rejection, use the CLI flag ' +
        '`--unhandled-rejections=strict` (see https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode).';
  const type = 'UnhandledPromiseRejectionWarning';
  emitWarning(isErrorLike(reason) ? String(/** @type {Error} */ (reason).stack) : show(reason), type);
  emitWarning(`Unhandled promise rejection. ${CAUSES}${advice} (rejection id: ${id})`, type);
}

/** @param {object} promise */
function reportHandled(promise) {
  if (process.emit('rejectionHandled', promise)) return;
  const message = `Promise rejection was handled asynchronously (rejection id: ${ids.get(promise)})`;
  emitWarning(message, 'PromiseRejectionHandledWarning');
}

/**
 * @param {object} promise
 * @param {unknown} reason
 */
function reportUnhandled(promise, reason) {
  ids.set(promise, ++lastId);
  resume(promise);
  if (mode === 'strict') throwUncaught(asError(reason), 'unhandledRejection');
  const isHeard = process.emit('unhandledRejection', reason, promise);
  if (mode === 'throw' && !isHeard) throwUncaught(asError(reason), 'unhandledRejection');
  else if (mode === 'warn' || (!isHeard && mode !== 'none')) warnOfRejection(reason, lastId);
  if (mode === 'warn-with-error-code' && !isHeard) process.exitCode = 1;
  change(undefined);
}

/**
 * Rejections that have yet to be reported, in order.
 * @type {Map<object, unknown>}
 */
const unhandled = new Map();

/**
 * Reported promises that have since got a handler, in order.
 * @type {Set<object>}
 */
const handledLate = new Set();

/** Catches up with the engine, since each listener may have rejected or handled more promises. */
function collect() {
  for (const { promise, reason, handled } of takeRejections()) {
    if (!handled) unhandled.set(promise, reason);
    else if (ids.has(promise)) handledLate.add(promise);
    else unhandled.delete(promise);
  }
}

/** Node 10 takes the rejections one by one, so a listener can still handle a later one, and a throw loses none. */
function reportOneByOne() {
  const promises = [...unhandled.keys()];
  for (const promise of promises) {
    const reason = unhandled.get(promise);
    if (unhandled.delete(promise)) reportUnhandled(promise, reason);
    collect();
  }
  return promises.length > 0;
}

function reportAsBatch() {
  const batch = [...unhandled];
  unhandled.clear();
  for (const [promise, reason] of batch) {
    reportUnhandled(promise, reason);
    collect();
  }
  return batch.length > 0;
}

/** Returns whether the drain goes on. After nothing but late handlers, Node 10's does not. */
function reportRejections() {
  collect();
  const hasLateHandlers = handledLate.size > 0;
  for (const promise of handledLate) {
    handledLate.delete(promise);
    reportHandled(promise);
    collect();
  }
  return version === 10 ? reportOneByOne() : reportAsBatch() || hasLateHandlers;
}

module.exports = { reportRejections };
