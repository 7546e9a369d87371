'use strict';

// https://wicg.github.io/scheduling-apis/#sec-controlling-tasks

const { setTaskPriority } = require('native:page');
const { AbortController, AbortSignal, followSignals } = require('../../web/js/abort.js');
const { fire } = require('../../web/js/dispatch.js');
const { Event } = require('../../web/js/event.js');
const { defineHandlers } = require('../../web/js/handlers.js');
const { listOf, listenersChanged } = require('../../web/js/listeners.js');
const { INTERNAL, defineInterface, domError, isObject, toDictionary, toEnum } = require('../../web/js/webidl.js');

/** @import { TaskHandle, TaskPriority } from 'native:page' */
/** @typedef {'post-task' | 'yield'} TaskKind */
/** @typedef {'user-blocking' | 'user-visible' | 'background'} Priority */

/**
 * @typedef {object} PriorityState
 * @property {Priority} priority
 * @property {PriorityState | undefined} source The controller's state that this one follows; none if it is fixed.
 * @property {boolean} changing
 * @property {Record<TaskKind, Set<TaskHandle>>} tasks The queued tasks that follow this priority.
 * @property {Set<WeakRef<TaskSignal>>} dependents
 * @property {Set<TaskSignal>} observed The dependents with listeners, which must not be collected.
 */

/** @type {Record<TaskKind, Record<Priority, TaskPriority>>} */
const LOOP_PRIORITIES = {
  'post-task': { 'user-blocking': 'high', 'user-visible': 'normal', background: 'low' },
  yield: {
    'user-blocking': 'high continuation',
    'user-visible': 'normal continuation',
    background: 'low continuation',
  },
};

/** @param {unknown} value */
function toPriority(value) {
  return toEnum(value, ['user-blocking', 'user-visible', 'background'], 'TaskPriority');
}

/** @type {{ (signal: TaskSignal): PriorityState, (signal: unknown): PriorityState | undefined }} */
let priorityStateOf;

class TaskPriorityChangeEvent extends Event {
  #previousPriority;

  /**
   * @param {string} type
   * @param {any} init
   */
  constructor(type, init) {
    super(type, init);
    this.#previousPriority = toPriority(init?.previousPriority);
  }

  get previousPriority() {
    return this.#previousPriority;
  }
}

class TaskSignal extends AbortSignal {
  /** @type {PriorityState} */
  #state = {
    priority: 'user-visible',
    source: undefined,
    changing: false,
    tasks: { 'post-task': new Set(), yield: new Set() },
    dependents: new Set(),
    observed: new Set(),
  };

  static {
    priorityStateOf = (/** @type {any} */ value) =>
      /** @type {any} */ (isObject(value) && #state in value ? value.#state : undefined);
  }

  /**
   * @override
   * @param {Iterable<InstanceType<typeof AbortSignal>>} signals
   * @param {unknown} [init]
   */
  static any(signals, init = undefined) {
    const { priority = 'user-visible' } = toDictionary(init, 'TaskSignalAnyInit');
    const signal = followSignals(new TaskSignal(INTERNAL), signals);
    const model = priorityStateOf(/** @type {unknown} */ (priority));
    signal.#state.priority = model?.priority ?? toPriority(priority);
    signal.#state.source = model?.source;
    model?.source?.dependents.add(new WeakRef(signal));
    return signal;
  }

  get priority() {
    return this.#state.priority;
  }

  [listenersChanged]() {
    super[listenersChanged]();
    if (listOf(this, 'prioritychange')) this.#state.source?.observed.add(this);
    else this.#state.source?.observed.delete(this);
  }
}

/**
 * @param {TaskSignal} signal
 * @param {Priority} priority
 */
function changePriority(signal, priority) {
  const state = priorityStateOf(signal);
  const previousPriority = state.priority;
  if (state.changing) {
    throw domError('NotAllowedError', 'Cannot change priority when a prioritychange event is in progress.');
  }
  if (priority === previousPriority) return;
  state.changing = true;
  state.priority = priority;
  setTaskPriority([...state.tasks['post-task']], LOOP_PRIORITIES['post-task'][priority]);
  setTaskPriority([...state.tasks.yield], LOOP_PRIORITIES.yield[priority]);
  fire(signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
  for (const reference of state.dependents) {
    const dependent = reference.deref();
    if (dependent) changePriority(dependent, priority);
    else state.dependents.delete(reference);
  }
  state.changing = false;
}

class TaskController extends AbortController {
  #signal;

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    const { priority = 'user-visible' } = toDictionary(init, 'TaskControllerInit');
    const signal = new TaskSignal(INTERNAL);
    const state = priorityStateOf(signal);
    state.priority = toPriority(priority);
    state.source = state;
    super(INTERNAL, signal);
    this.#signal = signal;
  }

  /** @param {Priority} priority */
  setPriority(priority) {
    changePriority(this.#signal, toPriority(priority));
  }
}

defineHandlers(TaskSignal.prototype, ['prioritychange']);
for (const type of [TaskController, TaskPriorityChangeEvent, TaskSignal]) defineInterface(type);

module.exports = { LOOP_PRIORITIES, TaskController, TaskPriorityChangeEvent, TaskSignal, priorityStateOf, toPriority };
