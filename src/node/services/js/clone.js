'use strict';

// Of all proxies only `process.env` can be cloned.

/** @type {typeof import('host:clone')} */
const service = {
  standInForProxy: (proxy) => require('../../process/js/environment.js').standInFor(proxy),
};

module.exports = service;
