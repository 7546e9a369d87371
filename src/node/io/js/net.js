'use strict';
// `net`: TCP and Unix sockets.

const { ipVersion } = require('native:sockets');
const { toOptions } = require('./net/arguments.js');
const { Server } = require('./net/server.js');
const { Socket } = require('./net/socket.js');

/** @param {any[]} args */
function connect(...args) {
  const [options] = toOptions(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(...args);
}

/** @param {unknown} text */
const isIP = (text) => ipVersion(String(text));

/** @type {(name: string) => () => never} */
const lacking = (name) =>
  function () {
    throw require('../../js/lib/errors.js').unsupported(`net.${name}`);
  };

/** Kept for the scripts that read it back. Here an attempt to connect is never given up. */
let attemptTimeout = 500;

/** @param {number} milliseconds */
function setDefaultAutoSelectFamilyAttemptTimeout(milliseconds) {
  require('../../js/lib/validators.js').validateInteger(milliseconds, 'value', 1, 2 ** 31 - 1);
  attemptTimeout = Math.max(milliseconds, 10);
}

module.exports = {
  BlockList: lacking('BlockList'),
  Server,
  Socket,
  SocketAddress: lacking('SocketAddress'),
  Stream: Socket,
  connect,
  createConnection: connect,
  /** @type {(options: unknown, listener: unknown) => unknown} */
  createServer: (options, listener) => new Server(options, listener),
  getDefaultAutoSelectFamilyAttemptTimeout: () => attemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout,
  isIP,
  isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
  isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
};
