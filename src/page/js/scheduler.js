'use strict';

// https://wicg.github.io/scheduling-apis/#sec-scheduler

const { change: enterContext, current: currentContext } = require('native:async_context');
const { invoke } = require('native:engine');
const { cancelTask, queueTask } = require('native:page');
const { toSignal, whenAborted } = require('../../web/js/abort.js');
const webidl = require('../../web/js/webidl.js');
const { LOOP_PRIORITIES, priorityStateOf, toPriority } = require('./task_signal.js');

/** @import { Priority, TaskKind } from './task_signal.js' */

/**
 * What `scheduler.yield()` inherits from its task, even after an `await`.
 * @typedef {object} TaskContext
 * @property {Priority} [priority] A fixed priority, which overrides the signal's.
 * @property {any} [signal]
 */

/**
 * Queues a task that follows its signal's abort and, unless the priority is fixed, its priority.
 * @param {TaskKind} kind
 * @param {TaskContext | undefined} context
 * @param {number} delay
 * @param {() => unknown} callback
 * @param {(value: unknown) => void} resolve
 * @param {(reason: unknown) => void} reject
 */
function schedule(kind, context, delay, callback, resolve, reject) {
  const signal = context?.signal;
  if (signal?.aborted) return reject(signal.reason);
  const followed = context?.priority === undefined ? priorityStateOf(signal) : undefined;
  const priority = LOOP_PRIORITIES[kind][context?.priority ?? followed?.priority ?? 'user-visible'];
  const release = () => {
    followed?.tasks[kind].delete(task);
    ignoreAbort?.();
  };
  const run = () => {
    enterContext(context);
    // The callback's microtasks run before its promise settles, and may still abort it.
    const [settle, outcome] = invoke(() => attempt(callback, resolve, reject), undefined);
    release();
    settle(outcome);
  };
  const task = queueTask(run, kind, priority, delay);
  const abort = () => {
    cancelTask(task);
    release();
    reject(signal.reason);
  };
  const ignoreAbort = signal && whenAborted(signal, abort);
  followed?.tasks[kind].add(task);
}

/**
 * @param {() => unknown} callback
 * @param {(value: unknown) => void} resolve
 * @param {(reason: unknown) => void} reject
 */
function attempt(callback, resolve, reject) {
  try {
    return [resolve, callback()];
  } catch (error) {
    return [reject, error];
  }
}

/**
 * @param {unknown} priority
 * @param {unknown} signal
 * @returns {TaskContext | undefined} nothing for a task that is like any other
 */
function contextFrom(priority, signal) {
  if (signal === undefined && (priority === undefined || priority === 'user-visible')) return undefined;
  return {
    priority: priority === undefined ? undefined : toPriority(priority),
    signal: signal === undefined ? undefined : toSignal(signal),
  };
}

class Scheduler {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    webidl.requireInternal(key);
  }

  /**
   * @param {() => unknown} callback
   * @param {unknown} [options]
   */
  postTask(callback, options = undefined) {
    return new Promise((resolve, reject) => {
      webidl.requireCallback(callback, "execute 'postTask' on 'Scheduler'");
      const { delay = 0, priority, signal } = webidl.toDictionary(options, 'SchedulerPostTaskOptions');
      schedule('post-task', contextFrom(priority, signal), webidl.toEnforcedInteger(delay), callback, resolve, reject);
    });
  }

  yield() {
    return new Promise((resolve, reject) => schedule('yield', currentContext(), 0, () => {}, resolve, reject));
  }
}

webidl.defineInterface(Scheduler);

module.exports = { Scheduler, scheduler: new Scheduler(webidl.INTERNAL) };
