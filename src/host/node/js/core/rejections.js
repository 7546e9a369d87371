'use strict';
// Promises that are still rejected with no handler once the ticks and microtasks have drained.

const { takeRejections } = require('native:engine');
const { version } = require('native:node');
const { throwUncaught } = require('native:process');
const process = require('./process.js');
const { emitWarning } = require('./warnings.js');

const CAUSES =
  'This error originated either by throwing inside of an async function without a catch block, ' +
  'or by rejecting a promise which was not handled with .catch().';

/** @type {WeakMap<object, number>} */
const ids = new WeakMap();
let lastId = 0;

/** @param {any} reason */
const isErrorLike = (reason) => typeof reason === 'object' && reason !== null && 'stack' in reason;

/** @param {unknown} reason */
const show = (reason) =>
  typeof reason === 'string' ? reason : require('../../../common/js/inspect.js').inspect(reason);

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
function warnAsNode10(reason, id) {
  emitWarning(show(reason), 'UnhandledPromiseRejectionWarning');
  emitWarning(`Unhandled promise rejection. ${CAUSES} (rejection id: ${id})`, 'UnhandledPromiseRejectionWarning');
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
  if (process.emit('unhandledRejection', reason, promise)) return;
  if (version === 10) warnAsNode10(reason, lastId);
  else throwUncaught(asError(reason), 'unhandledRejection');
}

function reportRejections() {
  for (const { promise, reason, handled } of takeRejections()) {
    if (handled) reportHandled(promise);
    else reportUnhandled(promise, reason);
  }
}

module.exports = { reportRejections };
