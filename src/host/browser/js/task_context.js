'use strict';

// The priority and signal that `scheduler.yield()` inherits from its task, even after an `await`.
//
// Chromium stores them with each promise reaction. The engine cannot, but it says when a promise is made and when it is
// fulfilled. So a promise remembers the context that made it, and just before its reactions are queued, a marker job
// that restores that context is queued ahead of them. This differs from Chromium only for a task that awaits a pending
// promise made by another.

const { queueHostMicrotask, queueMicrotask: queueJob, watchPromises } = require('native:engine');
const { taskNumber } = require('native:page');

/** @import { Priority } from './task_signal.js' */

/**
 * @typedef {object} TaskContext
 * @property {Priority | undefined} priority A fixed priority, which overrides the signal's.
 * @property {any} signal
 */

/** @type {WeakMap<object, TaskContext>} */
const makers = new WeakMap();
let watching = false;

/** The task that `running` and `queued` belong to. */
let owner = -1;

/** @type {TaskContext | undefined} */
let running;

/**
 * The context that a job queued now would run in.
 * @type {TaskContext | undefined}
 */
let queued;

function currentContext() {
  if ((running ?? queued) !== undefined && owner !== taskNumber()) running = queued = undefined;
  return running;
}

/** @param {TaskContext | undefined} context */
function runNextJobsIn(context) {
  if (context === queued) return;
  owner = taskNumber();
  queued = context;
  queueHostMicrotask('', () => {
    running = context;
  });
}

/** @param {object} promise */
function created(promise) {
  const context = currentContext();
  if (context !== undefined) makers.set(promise, context);
  runNextJobsIn(context);
}

/** @param {object} promise */
function fulfilled(promise) {
  currentContext();
  runNextJobsIn(makers.get(promise));
}

/**
 * Sets the context of the task that is starting.
 * @param {TaskContext | undefined} context
 */
function enterTask(context) {
  if (context !== undefined && !watching) {
    watchPromises(created, fulfilled);
    watching = true;
  }
  owner = taskNumber();
  running = queued = context;
}

/** @param {() => void} callback */
function queueMicrotask(callback) {
  if (watching) runNextJobsIn(currentContext());
  queueJob(callback);
}

module.exports = { currentContext, enterTask, queueMicrotask };
