'use strict';

// Makes the global object a `Window` or a worker's scope. It loads when a script first touches something that could
// tell the difference; `../globals.rs` lists those names.

const { globalInterface } = require('native:page');
const { currentEvent } = require('../../web/js/dispatch.js');
const { EventTarget } = require('../../web/js/event_target.js');
const { eventTypeOf, getHandler, setHandler } = require('../../web/js/handlers.js');
const { defineInterface, requireInternal } = require('../../web/js/webidl.js');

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

class SharedWorkerGlobalScope extends WorkerGlobalScope {}

const interfaces = { DedicatedWorkerGlobalScope, SharedWorkerGlobalScope, Window, WorkerGlobalScope };
for (const type of Object.values(interfaces)) defineInterface(type);
Object.setPrototypeOf(globalThis, interfaces[globalInterface].prototype);

// From now on these are inherited, so that a patch on `EventTarget.prototype` reaches the global object too. A name that
// is no longer an accessor is a script's own. Asking for a descriptor would load this very module.
for (const name of Object.keys(EventTarget.prototype)) {
  if (/** @type {any} */ (globalThis).__lookupGetter__(name)) Reflect.deleteProperty(globalThis, name);
}

module.exports = {
  ...EventTarget.prototype,
  ...interfaces,
  EventTarget,

  get event() {
    return currentEvent();
  },

  set event(value) {
    Object.defineProperty(globalThis, 'event', { value, writable: true });
  },
};

// There are over a hundred `on…` attributes, and `../globals.rs` forwards each here by its name.
const attributes = new Proxy(Object.create(null), {
  get: (_, name) => getHandler(globalThis, eventTypeOf(String(name))),
  set(_, name, value) {
    setHandler(globalThis, eventTypeOf(String(name)), value);
    return true;
  },
});
Object.setPrototypeOf(module.exports, attributes);
