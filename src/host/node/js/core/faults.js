'use strict';
// Node's errors for calls that are written in Rust.

const { version } = require('native:node');
const { ERR_INVALID_ARG_TYPE, coded } = require('../lib/errors.js');

/** @param {unknown} value */
function badCallback(value) {
  if (version === 10) throw coded(TypeError, 'ERR_INVALID_CALLBACK', 'Callback must be a function');
  throw ERR_INVALID_ARG_TYPE('callback', 'function', value);
}

/**
 * @param {string} syscall
 * @param {number} number
 * @param {string} [path]
 */
function systemError(syscall, number, path) {
  const [code] = Object.entries(require('../lib/os-constants.js').errno).find(([, value]) => value === number) ?? [];
  const error = new Error(path === undefined ? `${syscall} ${code}` : `${code}: ${syscall} '${path}'`);
  return Object.assign(error, { errno: -number, code, syscall }, path !== undefined && { path });
}

module.exports = { badCallback, systemError };
