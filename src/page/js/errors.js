'use strict';

// Tells the page about uncaught errors and rejections. What no listener cancels goes on to the console.

const { acrossRealms } = require('native:engine');
const { queueTask, reportRejection } = require('native:page');
const { fire } = require('../../web/js/dispatch.js');
const { ErrorEvent, PromiseRejectionEvent } = require('../../web/js/error_events.js');

/** @typedef {{ message: string, filename: string, lineno: number, colno: number }} ErrorDetails */

/**
 * What to do when a rejected promise gets a handler after all. That may happen in another realm than its own.
 * @type {WeakMap<object, () => void>}
 */
const lateHandlers = acrossRealms('late handlers', new WeakMap());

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

/**
 * Called at the end of each microtask checkpoint that left rejections of this realm without a handler.
 * @param {{ promise: Promise<unknown>, reason: unknown }[]} rejections
 */
function announceRejections(rejections) {
  const unannounced = new Set(rejections);
  for (const rejection of rejections) {
    lateHandlers.set(rejection.promise, () => {
      if (unannounced.delete(rejection)) return;
      queueTask(() => fire(globalThis, new PromiseRejectionEvent('rejectionhandled', rejection)), 'rejection');
    });
  }
  queueTask(() => {
    for (const rejection of unannounced) {
      const event = new PromiseRejectionEvent('unhandledrejection', { ...rejection, cancelable: true });
      if (fire(globalThis, event)) reportRejection(rejection.reason);
      unannounced.delete(rejection);
    }
  }, 'rejection');
}

/**
 * Called as a handler is attached to a promise that `announceRejections` has been given.
 * @param {object} promise
 */
function announceLateHandler(promise) {
  lateHandlers.get(promise)?.();
  lateHandlers.delete(promise);
}

module.exports = { announceError, announceLateHandler, announceRejections, fireError };
