'use strict';

// Makes the global object a `Window` or a worker's scope. It loads when a script first touches something that could
// tell the difference; `../globals.rs` lists those names.

const { handlerNames, isWorker } = require('native:page');
const { currentEvent } = require('../../common/js/dispatch.js');
const { EventTarget } = require('../../common/js/event_target.js');
const { defineHandlers } = require('../../common/js/handlers.js');
const { defineInterface, requireInternal } = require('../../common/js/webidl.js');

class Window extends EventTarget {
  constructor() {
    requireInternal(undefined);
    super();
  }
}

class WorkerGlobalScope extends EventTarget {
  constructor() {
    requireInternal(undefined);
    super();
  }
}

class DedicatedWorkerGlobalScope extends WorkerGlobalScope {}

/**
 * Whether a global is still the stand-in that loads this module, and not a script's own function of that name.
 * @param {string} name
 */
function isStandIn(name) {
  return Object.getOwnPropertyDescriptor(globalThis, name)?.get !== undefined;
}

function defineCurrentEvent() {
  Object.defineProperty(globalThis, 'event', {
    get: currentEvent,
    set(value) {
      Object.defineProperty(globalThis, 'event', { value, writable: true });
    },
  });
}

for (const type of [Window, WorkerGlobalScope, DedicatedWorkerGlobalScope]) defineInterface(type);
Object.setPrototypeOf(globalThis, (isWorker ? DedicatedWorkerGlobalScope : Window).prototype);
for (const inherited of Object.keys(EventTarget.prototype).filter(isStandIn)) Reflect.deleteProperty(globalThis, inherited);
defineHandlers(globalThis, handlerNames().filter(isStandIn).map((name) => name.slice('on'.length)));
if (isStandIn('event')) defineCurrentEvent();

module.exports = { DedicatedWorkerGlobalScope, EventTarget, Window, WorkerGlobalScope };
