'use strict';
// The channel between a process and a child that it has forked: a line of JSON for each message, as in Node.

const { deliver, noteSend, openChannel, parent } = require('native:children');
const { nextTick } = require('native:node');
const { Socket } = require('../net/socket.js');
const { ERR_MISSING_ARGS, coded, unsupported } = require('../../../js/lib/errors.js');

/** @import { Relative } from 'native:children' */

/**
 * @param {number} id
 * @param {object} [options]
 * @returns {any}
 */
function socketFor(id, options) {
  const socket = new Socket(options);
  socket._attach(id);
  return socket;
}

/**
 * Emits each line that arrives as a message. Those that come before any listener wait for one.
 * @type {(owner: any, socket: any, relative: Relative) => void}
 */
function receiveMessages(owner, socket, relative) {
  /** @type {unknown[]} */
  const waiting = [];
  let partial = '';
  const flush = () => {
    if (owner.listenerCount('message') === 0) return;
    for (const message of waiting.splice(0)) deliver(relative, () => owner.emit('message', message));
  };
  owner.on('newListener', (/** @type {string} */ name) => name === 'message' && nextTick(flush));
  socket.setEncoding('utf8').on('data', (/** @type {string} */ text) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) waiting.push(JSON.parse(line));
    flush();
  });
}

/**
 * Gives `process`, or a `ChildProcess`, its `send` and `disconnect`.
 * @type {(owner: any, socket: any, relative: Relative) => void}
 */
function attachChannel(owner, socket, relative) {
  /** @type {(message: unknown, ...rest: any[]) => boolean} */
  function send(message, ...rest) {
    if (message === undefined) throw ERR_MISSING_ARGS('message');
    if (rest[0] && typeof rest[0] !== 'function') throw unsupported('Sending a handle to another process');
    const callback = rest.find((argument) => typeof argument === 'function');
    if (owner.connected) {
      const line = `${JSON.stringify(message)}\n`;
      noteSend(relative);
      return socket.write(line, callback);
    }
    const error = coded(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');
    nextTick(() => (callback ? callback(error) : owner.emit('error', error)));
    return false;
  }

  function disconnect() {
    if (!owner.connected)
      return void owner.emit('error', coded(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
    owner.connected = false;
    socket.end(() => socket.destroy());
  }

  const channel = { ref: () => void socket.ref(), unref: () => void socket.unref() };
  Object.assign(owner, { channel, connected: true, disconnect, send });
  receiveMessages(owner, socket, relative);
  // A write to a peer that has gone fails, and `disconnect` then tells of it.
  socket.on('error', () => {}).on('end', () => socket.destroy());
  socket.on('close', () => Object.assign(owner, { channel: null, connected: false }).emit('disconnect'));
}

/**
 * The channel keeps a child alive only while it has a listener.
 * @param {any} process
 */
function connectToParent(process) {
  const id = openChannel(Number(process.env.NODE_CHANNEL_FD));
  delete process.env.NODE_CHANNEL_FD;
  if (id === undefined) return;
  const socket = socketFor(id).unref();
  attachChannel(process, socket, parent());
  const names = ['message', 'disconnect'];
  process.on('newListener', (/** @type {string} */ name) => names.includes(name) && socket.ref());
  process.on('removeListener', (/** @type {string} */ name) => {
    if (names.includes(name) && names.every((each) => process.listenerCount(each) === 0)) socket.unref();
  });
}

module.exports = { attachChannel, connectToParent, socketFor };
