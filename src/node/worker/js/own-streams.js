'use strict';
// A worker's standard streams, as it sees them. They are served by its parent's loop.
//
// A write is sent at once, but it ends only when the parent asks for more. Until then the worker stays alive, and later
// writes wait in the stream. A worker that exits sends them first; one that is terminated loses them.

const { resource } = require('native:node');
const ports = require('native:ports');
const { thread } = require('./thread.js');

/** @import { Chunk, Order } from './thread.js' */

/** @type {Record<number, (() => void) | undefined>} Ends the write that is under way, by descriptor. */
const finishers = {};

/** @type {Chunk[]} What has come for stdin before its stream was made. */
const earlyInput = [];
/** @type {(chunk: Chunk) => unknown} */
let receiveInput = (chunk) => earlyInput.push(chunk);

/** @param {Order} order */
function obey(order) {
  if (typeof order === 'number') finishers[order]?.();
  else receiveInput(order);
}

/** @type {(write: { chunk: any, encoding: string }) => string | Uint8Array} */
function toChunk({ chunk, encoding }) {
  const data = require('../../io/js/bytes.js').toData(chunk, encoding, 'chunk');
  // A copy, since a view would take its whole buffer along.
  return typeof data === 'string' ? data : new Uint8Array(data);
}

/** @param {1 | 2} fd */
function outputToParent(fd) {
  const { Writable } = require('../../js/lib/stream/writable.js');
  const { state } = require('../../js/exit.js');
  state.flushers.push(() => obey(fd));
  return new Writable({
    decodeStrings: false,
    /** @type {(writes: { chunk: any, encoding: string }[], callback: () => void) => void} */
    writev(writes, callback) {
      ports.post(thread.control, [fd, writes.map(toChunk)]);
      if (state.exiting) return callback();
      const waiting = resource('MessagePort');
      finishers[fd] = () => {
        finishers[fd] = undefined;
        waiting.close();
        callback();
      };
    },
    /** @param {() => void} callback */
    final(callback) {
      ports.post(thread.control, [fd, null]);
      callback();
    },
  });
}

/** It keeps the worker alive from when it is read until it ends. */
function inputFromParent() {
  const { Readable } = require('../../js/lib/stream/readable.js');
  if (!thread.hasStdin) return Readable.from([]);
  /** @type {import('native:node').Resource | undefined} */
  let reading;
  const stream = new Readable({ read: () => void (reading ??= resource('MessagePort')) });
  receiveInput = (chunk) => {
    if (chunk === null) reading?.close();
    stream.push(chunk);
  };
  earlyInput.splice(0).forEach(receiveInput);
  return stream;
}

module.exports = { inputFromParent, obey, outputToParent };
