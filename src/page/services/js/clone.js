'use strict';

// A page has no proxy that can be cloned.

/** @type {typeof import('host:clone')} */
const service = {
  standInForProxy: undefined,
};

module.exports = service;
