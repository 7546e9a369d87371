'use strict';

// https://w3c.github.io/requestidlecallback/

const { change: enterContext } = require('native:async_context');
const { invoke } = require('native:engine');
const { now } = require('native:host');
const { cancelTask, isInputPending, queueIdleTask, queueTask } = require('native:page');
const {
  INTERNAL,
  defineInterface,
  requireArguments,
  requireCallback,
  requireInternal,
  toDictionary,
} = require('../../web/js/webidl.js');

/** @type {(receiver: unknown, name: string, args: ArrayLike<unknown>) => any} */
const callInWindow = (receiver, name, args) =>
  require('./borrowing.js').callInWindow(receiver, 'page/js/idle.js', name, args);

/** @import { TaskHandle } from 'native:page' */

/**
 * Each request's idle task and, if it has a timeout, the delayed task that races it.
 * @type {Map<number, TaskHandle[]>}
 */
const requests = new Map();
let lastId = 0;

/** What `scheduler.yield()` inherits from an idle callback. */
const IDLE_CONTEXT = { priority: 'background' };

class IdleDeadline {
  #deadline;

  /**
   * @param {symbol} [key]
   * @param {number} [deadline] None after a timeout.
   */
  constructor(key = undefined, deadline = undefined) {
    requireInternal(key);
    this.#deadline = deadline;
  }

  get didTimeout() {
    return this.#deadline === undefined;
  }

  timeRemaining() {
    const remaining = (this.#deadline ?? 0) - now();
    return remaining > 0 && !isInputPending() ? remaining : 0;
  }
}

/**
 * @this {unknown}
 * @param {number} id
 */
function cancelIdleCallback(id) {
  if ((this ?? globalThis) !== globalThis) return callInWindow(this, 'cancelIdleCallback', arguments);
  requireArguments(arguments.length, 1, "execute 'cancelIdleCallback' on 'Window'");
  for (const task of requests.get(id | 0) ?? []) cancelTask(task);
  requests.delete(id | 0);
}

/**
 * @this {unknown}
 * @param {Function} callback
 * @param {unknown} [options]
 */
function requestIdleCallback(callback, options = undefined) {
  if ((this ?? globalThis) !== globalThis) return callInWindow(this, 'requestIdleCallback', arguments);
  requireCallback(callback, "execute 'requestIdleCallback' on 'Window'");
  const timeout = toDictionary(options, 'IdleRequestOptions').timeout >>> 0;
  const id = ++lastId;
  /** @param {number} [deadline] */
  const run = (deadline) => {
    cancelIdleCallback(id);
    enterContext(IDLE_CONTEXT);
    invoke(callback, undefined, new IdleDeadline(INTERNAL, deadline));
  };
  const tasks = [queueIdleTask(run)];
  if (timeout > 0) tasks.push(queueTask(run, 'idle', 'normal', timeout));
  requests.set(id, tasks);
  return id;
}

defineInterface(IdleDeadline);

module.exports = { IdleDeadline, cancelIdleCallback, requestIdleCallback };
