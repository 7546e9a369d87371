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

for (const type of [Window, WorkerGlobalScope, DedicatedWorkerGlobalScope]) defineInterface(type);
Object.setPrototypeOf(globalThis, (isWorker ? DedicatedWorkerGlobalScope : Window).prototype);

// From now on these are inherited, so that a patch on `EventTarget.prototype` reaches the global object too. A name that
// is no longer an accessor is a script's own.
for (const name of Object.keys(EventTarget.prototype)) {
  if (Object.getOwnPropertyDescriptor(globalThis, name)?.get) Reflect.deleteProperty(globalThis, name);
}

module.exports = {
  ...EventTarget.prototype,
  DedicatedWorkerGlobalScope,
  EventTarget,
  Window,
  WorkerGlobalScope,

  get event() {
    return currentEvent();
  },

  set event(value) {
    Object.defineProperty(globalThis, 'event', { value, writable: true });
  },
};

const handlerTypes = handlerNames().map((name) => name.slice('on'.length));
defineHandlers(module.exports, handlerTypes);
