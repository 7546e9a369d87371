'use strict';
// `net.Server`.

const { nextTick } = require('native:node');
const native = require('native:sockets');
const EventEmitter = require('../../../js/lib/events.js');
const { extend, isNode10 } = require('../../../js/lib/stream/base.js');
const { validateAbortSignal, validateObject } = require('../../../js/lib/validators.js');
const { socketError } = require('../errors.js');
const { findAddresses, toOptions, toPort } = require('./arguments.js');
const { Socket } = require('./socket.js');

const USUAL_BACKLOG = 511;
const errors = () => require('../../../js/lib/errors.js');

/** @type {any} */
const Server = /** @this {any} */ function (/** @type {any} */ options, /** @type {unknown} */ listener) {
  if (!(this instanceof Server)) return new Server(options, listener);
  if (typeof options === 'function') [options, listener] = [undefined, options];
  validateObject((options ??= {}), 'options');
  EventEmitter.call(this);
  if (typeof listener === 'function') this.on('connection', listener);
  this._handle = null;
  this._connections = 0;
  this._unref = false;
  /** Counts `listen` and `close` calls, so that a slow look-up cannot revive a server that was closed meanwhile. */
  this._listeningId = 0;
  const {
    allowHalfOpen = false,
    pauseOnConnect = false,
    highWaterMark,
    noDelay,
    keepAlive,
    keepAliveInitialDelay,
  } = options;
  Object.assign(this, { allowHalfOpen, pauseOnConnect, highWaterMark, noDelay, keepAlive, keepAliveInitialDelay });
  return this;
};

/**
 * @param {any} server
 * @param {string | undefined} place An IP address or a path. Without one: every address, of both families if it can.
 * @param {number | undefined} port
 * @param {Record<string, any>} options
 */
function bind(server, place, port, options) {
  const result = native.listen(place ?? '::', port, options.backlog | 0 || USUAL_BACKLOG, Boolean(options.ipv6Only));
  if (typeof result !== 'number') {
    if (place === undefined && result.code !== 'EADDRINUSE') return bind(server, '0.0.0.0', port, options);
    return nextTick(() => server.emit('error', socketError(result, 'listen', place ?? '::', port)));
  }
  server._handle = { id: result };
  server._pipeName = port === undefined ? place : undefined;
  native.adopt(result, server);
  require('native:async_context').stamp(server);
  native.setCallSite(result, options.site);
  if (server._unref) native.setRef(result, false);
  nextTick(() => server._handle && server.emit('listening'));
}

/** @type {(server: any, signal: any) => void} */
function closeOnAbort(server, signal) {
  validateAbortSignal(signal, 'options.signal');
  const close = () => server.close();
  if (signal?.aborted) return nextTick(close);
  signal?.addEventListener('abort', close);
  if (signal) server.once('close', () => signal.removeEventListener('abort', close));
}

/** @param {any} server */
function closeIfDrained(server) {
  if (!server._handle && server._connections === 0) nextTick(() => server.emit('close'));
}

extend(Server, EventEmitter, {
  /** @param {any[]} args */
  listen(...args) {
    const [given, listener] = toOptions(args);
    const backlog = args.slice(1, 3).find((argument) => typeof argument === 'number');
    // With a host, the socket is opened later, when no line of the script is on the stack.
    const options = { backlog, ...given, site: native.callSite() };
    if (this._handle) {
      const message = 'Listen method has been called more than once without closing.';
      throw errors().coded(Error, 'ERR_SERVER_ALREADY_LISTEN', message);
    }
    if (given.fd !== undefined || given._handle) throw errors().unsupported('Listening on an fd or a handle');
    if (!('port' in given) && !given.path) {
      throw errors().ERR_INVALID_ARG_VALUE('options', given, 'must have the property "port" or "path"');
    }
    const port = given.path && given.port === undefined ? undefined : toPort(given.port ?? 0, 'options.port');
    const id = ++this._listeningId;
    if (listener) this.once('listening', listener);
    closeOnAbort(this, given.signal);
    if (port === undefined || !given.host) {
      bind(this, port === undefined ? given.path : undefined, port, options);
      return this;
    }
    findAddresses(given.host, (error, [address]) => {
      if (id !== this._listeningId && !isNode10) return;
      if (error) this.emit('error', error);
      else bind(this, address, port, options);
    });
    return this;
  },

  /** @param {number | SystemFailure} accepted */
  _accept(accepted) {
    if (typeof accepted !== 'number') return void this.emit('error', socketError(accepted, 'accept'));
    const { allowHalfOpen, highWaterMark, noDelay, keepAlive, keepAliveInitialDelay } = this;
    const socket = new Socket({ allowHalfOpen, highWaterMark, noDelay, keepAlive, keepAliveInitialDelay });
    socket._attach(accepted);
    if (this._connections >= (this.maxConnections ?? Infinity)) {
      const { localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily } = socket;
      if (!isNode10)
        this.emit('drop', { localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily });
      return void socket.destroy();
    }
    socket._applyOptions();
    if (this.pauseOnConnect) socket.readableFlowing = false;
    else socket.read(0);
    this._connections++;
    socket.server = socket._server = this;
    this.emit('connection', socket);
  },

  /** Called by each accepted socket when it is destroyed. */
  _release() {
    this._connections--;
    closeIfDrained(this);
  },

  /** @param {Function} [callback] */
  close(callback) {
    this._listeningId++;
    if (typeof callback === 'function') {
      const complain = () => callback(errors().coded(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', this._handle ? callback : complain);
    }
    if (this._handle) native.close(this._handle.id, false);
    this._handle = null;
    closeIfDrained(this);
    return this;
  },

  address() {
    return this._pipeName ?? (this._handle && native.addressOf(this._handle.id, false));
  },

  /** @param {Function} callback */
  getConnections(callback) {
    nextTick(callback, null, this._connections);
    return this;
  },

  ref() {
    this._unref = false;
    if (this._handle) native.setRef(this._handle.id, true);
    return this;
  },

  unref() {
    this._unref = true;
    if (this._handle) native.setRef(this._handle.id, false);
    return this;
  },

  get listening() {
    return this._handle !== null;
  },

  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve) => this.close(resolve));
  },
});

module.exports = { Server };
