'use strict';
// The link between a `net.Socket` and its socket in Rust: what the loop reports, and what is still awaited.

const { version } = require('native:node');
const native = require('native:sockets');
const { socketError } = require('../errors.js');

/** @import { Failure } from 'native:sockets' */
/** @typedef {(error?: Error) => void} Callback */

class Handle {
  isReading = false;
  hadError = false;
  /** @type {Callback | undefined} */
  onWritten;
  /** @type {Callback | undefined} */
  onShut;
  /** @type {((failure?: Failure) => void) | undefined} */
  onConnected;

  /**
   * @param {number} id
   * @param {any} socket
   */
  constructor(id, socket) {
    this.id = id;
    this.socket = socket;
    native.adopt(id, this);
  }

  get writeQueueSize() {
    return native.queued(this.id);
  }

  /** @param {boolean} isReading */
  setReading(isReading) {
    if (this.isReading !== isReading) native.setReading(this.id, (this.isReading = isReading));
  }

  /** @type {(error: Error, callback: Callback) => void} */
  failWrite(error, callback) {
    // Today's streams destroy themselves on an error.
    if (version === 10) this.socket.destroy();
    this.hadError ||= version === 10;
    callback(error);
  }
}

native.setListeners({
  connection: (server, accepted) => server._accept(accepted),

  connected: (handle, failure) => handle.onConnected(failure),

  data(handle, chunk) {
    const { socket } = handle;
    const { awaitDrainWriters, backlog, flow, source } = socket._readableState;
    socket.bytesRead += chunk.length;
    socket._timer?.refresh();
    const isAwaited = flow.isOn && source.owesAnswer && !source.mustNotEmit && backlog.size === 0 && !backlog.decoder;
    if (isAwaited && awaitDrainWriters === null && socket._events.data !== undefined) {
      // `push` would do just this, and then spend a tick on asking for more, which is still being asked.
      flow.emit(chunk);
    } else if (!socket.push(chunk)) {
      handle.setReading(false);
    }
  },

  ended({ socket }, failure) {
    if (failure) return void socket.destroy(socketError(failure, 'read'));
    socket.push(null);
    socket.read(0);
  },

  written(handle, failure) {
    const { socket, onWritten } = handle;
    if (version === 10 && socket.destroyed) return;
    socket._timer?.refresh();
    if (!failure) onWritten();
    else handle.failWrite(socketError(failure, 'write'), onWritten);
  },

  shut({ socket, onShut }) {
    onShut();
    if (version === 10 && socket._readableState.ended) socket.destroy();
  },

  closed: (owner) => owner instanceof Handle && owner.socket.emit('close', owner.hadError),
});

module.exports = { Handle };
