'use strict';
// Signal events on `process`, and `process.kill`.

const { carry } = require('native:async_context');
const native = require('native:process');
const { ERR_INVALID_ARG_TYPE, coded } = require('../../js/lib/errors.js');
const { systemError } = require('../../js/faults.js');
const process = require('./process.js');

/** @type {Record<string, any>} */
const { signals, errno } = require('../../js/lib/os-constants.js');

/** @param {string} name The event that is about to get a listener. */
function startListening(name) {
  const signal = signals[name];
  if (signal === undefined || process.listenerCount(name) > 0) return;
  const announce = carry(() => process.emit(name, name, signal));
  if (!native.listen(signal, announce)) throw systemError('uv_signal_start', errno.EINVAL);
}

/** @param {string} name The event that has lost a listener. */
function stopListening(name) {
  if (signals[name] !== undefined && process.listenerCount(name) === 0) native.unlisten(signals[name]);
}

/**
 * @param {any} pid
 * @param {any} [signal]
 */
function kill(pid, signal) {
  if (pid === null || Number(pid) !== (pid | 0)) throw ERR_INVALID_ARG_TYPE('pid', 'number', pid);
  const number = Number.isInteger(signal) ? signal : signals[signal || 'SIGTERM'];
  if (typeof number !== 'number') throw coded(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  const failure = native.kill(Number(pid), number);
  if (failure !== 0) throw systemError('kill', failure);
  return true;
}

module.exports = { kill, startListening, stopListening };
