'use strict';
// The short way to read a whole file in the pool.

const { quickRead } = require('native:fs');
const { version } = require('native:node');

/**
 * Starts the read and returns true, unless the call needs the general code.
 * @param {unknown} path
 * @param {unknown} encoding
 * @param {import('native:fs').Done} done
 */
function startQuickRead(path, encoding, done) {
  /** @type {import('native:fs').Done} */
  const onRead = (error, result) => {
    if (error) done(error);
    else if (typeof result === 'string' || !Array.isArray(result)) done(null, result);
    else require('./steps.js').runInPool(require('./contents.js').readRest(result, 'callback', { encoding }), done);
  };
  return version !== 10 && quickRead(onRead, path, encoding);
}

module.exports = { startQuickRead };
