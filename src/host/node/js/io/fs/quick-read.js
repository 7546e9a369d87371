'use strict';
// The short way for the commonest call: reading a whole file by its name, as bytes or as UTF-8.

const native = require('native:fs');
const { version } = require('native:node');

const { O_RDONLY } = native.constants;

/**
 * Whether the result is text, or `undefined` if the call needs the general code.
 * @param {unknown} path
 * @param {unknown} options
 */
function quickKind(path, options) {
  if (typeof path !== 'string' || path.includes('\0') || path === '/dev/stdin') return undefined;
  if (options === undefined) return false;
  return options === 'utf8' || options === 'utf-8' ? true : undefined;
}

/**
 * Starts the read and returns true, unless the call needs the general code.
 * @param {any} path
 * @param {unknown} encoding
 * @param {import('native:fs').Done} done
 */
function quickRead(path, encoding, done) {
  const asText = version === 10 ? undefined : quickKind(path, encoding);
  if (asText === undefined) return false;
  /** @type {import('native:fs').Done} */
  const onRead = (error, result) => {
    if (error) done(error);
    else if (!Array.isArray(result)) done(null, result);
    else require('./steps.js').runInPool(require('./contents.js').readRest(result, 'callback', { encoding }), done);
  };
  native.readFile(onRead, path, O_RDONLY, asText);
  return true;
}

module.exports = { O_RDONLY, quickKind, quickRead };
