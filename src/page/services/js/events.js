'use strict';

// Events as Chromium has them.

const { invoke } = require('native:engine');

/** @type {typeof import('host:events')} */
const service = {
  callScript: invoke,
  reachesAddedListeners: false,
  hasUnforgeableIsTrusted: true,
  trustsMessages: true,
  messageEventAttributes: (contentsOf) => ({
    get userActivation() {
      return contentsOf(this).userActivation ?? null;
    },
  }),
  listenerAdded: undefined,
  checkAbortDelay: undefined,
};

module.exports = service;
