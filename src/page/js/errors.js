'use strict';

// Tells the page about uncaught errors and rejections. What no listener cancels goes on to the console.

const { takeRejections } = require('native:engine');
const { queueTask, reportRejection } = require('native:page');
const { fire } = require('../../web/js/dispatch.js');
const { ErrorEvent, PromiseRejectionEvent } = require('../../web/js/error_events.js');

/** @typedef {{ message: string, filename: string, lineno: number, colno: number }} ErrorDetails */

/**
 * Rejected promises whose `unhandledrejection` task has not reached them yet.
 * @type {Set<object>}
 */
const unannounced = new Set();

/** Whether an `error` listener is running. What it throws goes straight to the console. */
let reporting = false;

/**
 * @param {object} target
 * @param {ErrorDetails} details
 * @param {unknown} error
 * @returns {boolean} whether the error is still unhandled
 */
function fireError(target, details, error) {
  const filename = require('../net/js/resources.js').urlsByName.get(details.filename) ?? details.filename;
  return fire(target, new ErrorEvent('error', { ...details, filename, error, cancelable: true }));
}

/**
 * @param {ErrorDetails} details
 * @param {unknown} error
 * @returns {boolean} whether the error is still unhandled
 */
function announceError(details, error) {
  if (reporting) return true;
  reporting = true;
  try {
    return fireError(globalThis, details, error);
  } finally {
    reporting = false;
  }
}

/** Called at the end of each microtask checkpoint that left rejections without a handler. */
function announceRejections() {
  const rejections = takeRejections();
  for (const { promise } of rejections) unannounced.add(promise);
  queueTask(() => {
    for (const { promise, reason } of rejections) {
      if (!unannounced.has(promise)) continue;
      const event = new PromiseRejectionEvent('unhandledrejection', { promise, reason, cancelable: true });
      if (fire(globalThis, event)) reportRejection(reason);
      unannounced.delete(promise);
    }
  }, 'rejection');
}

/**
 * Called as a handler is attached to a promise that `announceRejections` has taken.
 * @param {object} promise
 * @param {unknown} reason
 */
function announceLateHandler(promise, reason) {
  if (unannounced.delete(promise)) return;
  queueTask(() => fire(globalThis, new PromiseRejectionEvent('rejectionhandled', { promise, reason })), 'rejection');
}

module.exports = { announceError, announceLateHandler, announceRejections, fireError };
