'use strict';
// Node's errors, for the parts of the host that are written in Rust.

const { version } = require('native:node');
const { ERR_INVALID_ARG_TYPE, coded } = require('./lib/errors.js');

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
  const [code] = Object.entries(require('./lib/os-constants.js').errno).find(([, value]) => value === number) ?? [];
  const error = new Error(path === undefined ? `${syscall} ${code}` : `${code}: ${syscall} '${path}'`);
  return Object.assign(error, { errno: -number, code, syscall }, path !== undefined && { path });
}

/**
 * What Node prints behind the stack of an uncaught error: its own fields, and its cause.
 * @param {any} error
 */
function detailsOf(error) {
  if (!(error instanceof Error)) return '';
  const fields = Object.entries(Object.getOwnPropertyDescriptors(error))
    .filter(([name, field]) =>
      field.enumerable ? !/^(name|message|stack)$/.test(name) : /^(cause|errors)$/.test(name),
    )
    .map(([name, field]) => [name, { ...field, enumerable: true }]);
  if (fields.length === 0) return '';
  const { inspect } = require('../../web/js/inspect.js');
  return ` ${inspect(Object.defineProperties({}, Object.fromEntries(fields)), { compact: false })}`;
}

module.exports = { badCallback, detailsOf, systemError };
