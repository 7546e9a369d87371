'use strict';

// Events as Chromium has them.

const { invoke, invokeFor } = require('native:engine');

/** @type {typeof import('host:events')} */
const service = {
  callScript: invoke,
  callHandler: invokeFor,
  reachesAddedListeners: false,
  hasUnforgeableIsTrusted: true,
  trustsMessages: true,
  messageEventAttributes: (contentsOf) => ({
    get userActivation() {
      return contentsOf(this).userActivation ?? null;
    },
  }),
  listenerAdded: undefined,
  wheelListenersChanged: (target) => require('../../window/js/compositor.js').noteWheelListeners(target),
  checkAbortDelay: undefined,
};

module.exports = service;
