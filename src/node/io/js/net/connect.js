'use strict';
// From `socket.connect()` to `connect` or `error`: finding the host's addresses, and trying each in turn.

const { version } = require('native:node');
const native = require('native:sockets');
const { validateString } = require('../../../js/lib/validators.js');
const { socketError } = require('../errors.js');
const { findAddresses, toPort } = require('./arguments.js');

/** @param {any} socket */
function announce(socket) {
  socket.connecting = false;
  socket._timer?.refresh();
  socket._applyOptions();
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

/**
 * @param {any} socket
 * @param {string[]} places Those not tried yet: IP addresses, or without a port the path of a Unix socket.
 * @param {number | undefined} port
 * @param {any[]} errors Of the earlier attempts.
 */
function attempt(socket, [place, ...others], port, errors = []) {
  const handle = socket._handle;
  const family = native.ipVersion(place) || undefined;
  if (version !== 10 && family) socket.emit('connectionAttempt', place, port, family);
  if (socket._handle !== handle) return;
  handle.onConnected = (/** @type {SystemFailure | undefined} */ failure) => {
    if (socket._handle !== handle) return;
    if (!failure) return announce(socket);
    errors.push(socketError(failure, 'connect', place, port));
    if (others.length === 0) socket.connecting = false;
    if (version !== 10) socket.emit('connectionAttemptFailed', place, port, family, errors.at(-1));
    if (others.length > 0 && socket._handle === handle) return attempt(socket, others, port, errors);
    socket.destroy(
      errors.length === 1 ? errors[0] : Object.assign(new AggregateError(errors), { code: errors[0].code }),
    );
  };
  require('native:async_context').stamp(handle);
  const failure = native.connect(handle.id, place, port);
  if (failure) handle.onConnected(failure);
}

/**
 * Checks the options, and returns the function that starts to connect.
 * @type {(options: Record<string, any>) => (socket: any) => void}
 */
function planConnection(options) {
  const { path, port: givenPort, host: givenHost, family, autoSelectFamily } = options;
  const lacking = ['localAddress', 'localPort', 'lookup'].find((name) => options[name]);
  if (lacking) throw require('../../../js/lib/errors.js').unsupported(`The ${lacking} option of connect`);
  if (path) {
    validateString(path, 'options.path');
    return (socket) => attempt(socket, [path], undefined);
  }
  if (givenPort === undefined) throw require('../../../js/lib/errors.js').ERR_MISSING_ARGS(['options', 'port', 'path']);
  const [port, host] = [toPort(givenPort, 'Port'), givenHost || 'localhost'];
  validateString(host, 'options.host');
  return (socket) => {
    const handle = socket._handle;
    findAddresses(host, (error, found) => {
      if (socket._handle !== handle) return;
      const wanted = version === 10 ? family || 4 : family;
      const suitable = found.filter((address) => native.ipVersion(address) === wanted);
      const addresses = suitable.length > 0 ? suitable : found;
      if (version === 10 || autoSelectFamily === false) addresses.splice(1);
      if (error) socket.emit('lookup', error, undefined, undefined, host);
      for (const address of native.ipVersion(host) === 0 ? addresses : []) {
        socket.emit('lookup', null, address, native.ipVersion(address), host);
      }
      if (error) socket.destroy(error);
      else if (socket._handle === handle) attempt(socket, addresses, port);
    });
  };
}

module.exports = { planConnection };
