'use strict';
// The many ways to tell `connect` and `listen` where.

const { ipVersion, lookup } = require('native:sockets');
const { nextTick } = require('native:node');

/**
 * Turns `(options)`, `(path)` or `(port, host)`, each with an optional listener, into options and the listener.
 * @type {(args: any[]) => [Record<string, any>, Function | undefined]}
 */
function toOptions(args) {
  const listener = typeof args.at(-1) === 'function' ? args.at(-1) : undefined;
  const [first, host] = listener ? args.slice(0, -1) : args;
  if (typeof first === 'object' && first !== null) return [first, listener];
  if (typeof first === 'string' && !(Number(first) >= 0)) return [{ path: first }, listener];
  return [{ port: first, host: typeof host === 'string' ? host : undefined }, listener];
}

/** @type {(port: any, name: string) => number} */
function toPort(port, name) {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  if (isNumeric && Number.isInteger(+port) && +port >= 0 && +port <= 0xffff) return +port;
  const { ERR_INVALID_ARG_TYPE, coded } = require('../../../js/lib/errors.js');
  const typeError = ERR_INVALID_ARG_TYPE('options.port', ['number', 'string'], port);
  if (typeof port !== 'number' && typeof port !== 'string') throw typeError;
  const received = typeError.message.slice(typeError.message.indexOf('Received'));
  throw coded(RangeError, 'ERR_SOCKET_BAD_PORT', `${name} should be >= 0 and < 65536. ${received}.`);
}

/**
 * Finds a host's addresses: on the next tick if it is one itself, and otherwise in the pool.
 * @param {string} host
 * @param {(error: Error | null, addresses: string[]) => void} done
 */
function findAddresses(host, done) {
  if (ipVersion(host) !== 0) return nextTick(done, null, [host]);
  lookup(host, (_error, result) => {
    if (Array.isArray(result)) return done(null, result);
    const error = require('../errors.js').socketError(result, 'getaddrinfo', host);
    Reflect.deleteProperty(error, 'address');
    done(Object.assign(error, { hostname: host }), []);
  });
}

module.exports = { findAddresses, toOptions, toPort };
