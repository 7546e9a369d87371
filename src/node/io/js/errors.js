'use strict';
// A system call's failure, in the shapes that Node gives it.

/**
 * Called from Rust.
 * @param {SystemFailure} failure
 * @param {string} syscall
 * @param {string} [path]
 * @param {string} [dest]
 */
function fileError({ errno, code, reason }, syscall, path, dest) {
  const places = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  const error = Object.assign(new Error(`${code}: ${reason}, ${syscall}${places}`), { errno, code, syscall });
  return Object.assign(error, path !== undefined && { path }, dest !== undefined && { dest });
}

/**
 * @param {SystemFailure} failure
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 */
function socketError({ errno, code, reason, isOurs }, syscall, address, port) {
  const place = (address === undefined ? '' : ` ${address}`) + (port ? `:${port}` : '');
  const message = syscall === 'listen' ? `: ${reason}${place}` : place + (isOurs ? ` (${reason})` : '');
  const number = require('native:node').version === 10 ? code : errno;
  const error = Object.assign(new Error(`${syscall} ${code}${message}`), { errno: number, code, syscall });
  return Object.assign(error, address !== undefined && { address }, port ? { port } : {});
}

module.exports = { fileError, socketError };
