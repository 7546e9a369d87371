'use strict';

// Events as Node has them.

const { reportException } = require('native:host');

const { apply } = Reflect;

/**
 * What `events.setMaxListeners` has set on each `EventTarget`.
 * @type {WeakMap<object, number>}
 */
const limits = new WeakMap();

/** @type {typeof import('host:events')} */
const service = {
  callScript(callback, receiver, argument) {
    try {
      apply(callback, receiver, [argument]);
    } catch (error) {
      reportException(error);
    }
  },
  callHandler: (_handler, callback, receiver, argument) => service.callScript(callback, receiver, argument),
  // Node picks a listener's successor before calling it.
  reachesAddedListeners: true,
  hasUnforgeableIsTrusted: false,
  trustsMessages: false,
  messageEventAttributes: () => ({}),
  wheelListenersChanged: undefined,
  listenerAdded(target, type, list) {
    if (list.size > (limits.get(target) ?? 10))
      require('../../js/lib/events-limits.js').warnIfLeaking(target, type, list);
  },
  checkAbortDelay(milliseconds) {
    require('../../js/lib/validators.js').validateInteger(milliseconds, 'delay', 0, 2 ** 32 - 1);
  },
};

module.exports = { ...service, limits };
