'use strict';
// The number of listeners above which an emitter or an `EventTarget` warns of a leak.

const { EventTarget } = require('../../../web/js/event_target.js');
const { inspect } = require('../../../web/js/inspect.js');
const { limits } = require('../../services/js/events.js');
const { ERR_INVALID_ARG_TYPE } = require('./errors.js');

/** The lists of an `EventTarget` that have been warned about. */
const warned = new WeakSet();

/** @param {any} target */
function limitOf(target) {
  if (typeof target?.getMaxListeners === 'function') return target.getMaxListeners();
  if (!(target instanceof EventTarget)) throw ERR_INVALID_ARG_TYPE('emitter', ['EventEmitter', 'EventTarget'], target);
  return limits.get(target) ?? ('aborted' in target ? 0 : require('./events.js').defaultMaxListeners);
}

/** @type {(target: any, limit: number) => void} */
function setLimit(target, limit) {
  if (typeof target?.setMaxListeners === 'function') target.setMaxListeners(limit);
  else if (target instanceof EventTarget) limits.set(target, limit);
  else throw ERR_INVALID_ARG_TYPE('eventTargets', ['EventEmitter', 'EventTarget'], target);
}

/** @type {(target: object, type: string | symbol, count: number, limit: number) => void} */
function warnOfLeak(target, type, count, limit) {
  const [kind, role, setter] =
    target instanceof EventTarget ? ['EventTarget', 'target', 'events'] : ['EventEmitter', 'emitter', 'emitter'];
  const shown = kind === 'EventTarget' ? target.constructor.name : inspect(target, { depth: -1 });
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ${shown}. ` +
      `MaxListeners is ${limit}. Use ${setter}.setMaxListeners() to increase limit`,
  );
  Object.assign(warning, { name: 'MaxListenersExceededWarning', [role]: target, type, count });
  require('../../process/js/warnings.js').emitWarning(warning);
}

/** @type {(target: object, type: string, list: { size: number }) => void} */
function warnIfLeaking(target, type, list) {
  const limit = limitOf(target);
  if (limit === 0 || list.size <= limit || warned.has(list)) return;
  warned.add(list);
  warnOfLeak(target, type, list.size, limit);
}

module.exports = { limitOf, setLimit, warnIfLeaking, warnOfLeak };
