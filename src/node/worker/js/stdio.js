'use strict';
// The standard streams of a worker whose parent has asked for them. They share one channel, beside that of its messages.

const { Buffer } = require('../../js/lib/buffer.js');
const { Readable } = require('../../js/lib/stream/readable.js');
const { Writable } = require('../../js/lib/stream/writable.js');
const { MessageChannel, receiveMessageOnPort } = require('./message-port.js');

/** @typedef {'stdin' | 'stdout' | 'stderr'} Name */
/** @typedef {[name: Name, bytes: Uint8Array | null]} Message */

/** @type {(port: any, name: Name) => any} */
const sender = (port, name) =>
  new Writable({
    /** @type {(chunk: Uint8Array, encoding: string, callback: () => void) => void} */
    write(chunk, _encoding, callback) {
      // A copy, since a view would take its whole buffer along.
      port.postMessage([name, new Uint8Array(chunk)]);
      callback();
    },
    /** @param {() => void} callback */
    final(callback) {
      if (name === 'stdin') port.postMessage([name, null]);
      callback();
    },
  });

/**
 * The parent's side.
 * @param {Name[]} names
 */
function openStreams(names) {
  const { port1: port, port2: farPort } = new MessageChannel();
  /** @type {Partial<Record<Name, any>>} */
  const streams = {};
  for (const name of names) streams[name] = name === 'stdin' ? sender(port, name) : new Readable({ read() {} });

  /** @param {Message} message */
  const receive = ([name, bytes]) => streams[name].push(Buffer.from(/** @type {Uint8Array} */ (bytes)));
  port.on('message', receive).unref();

  /** Call when the worker has stopped. */
  function finish() {
    for (let left; (left = receiveMessageOnPort(port));) receive(left.message);
    streams.stdout?.push(null);
    streams.stderr?.push(null);
    port.close();
  }
  return { streams, farPort, finish };
}

/**
 * The port keeps the worker alive only once the stream is read.
 * @param {any} port
 */
function inputFrom(port) {
  /** @param {Message} message */
  function receive([, bytes]) {
    if (bytes === null) port.unref();
    stream.push(bytes && Buffer.from(bytes));
  }
  const stream = new Readable({ read: () => void port.on('message', receive) });
  return stream;
}

/**
 * The worker's side.
 * @param {any} port
 * @param {Name[]} names
 */
function adoptStreams(port, names) {
  const process = require('../../process/js/process.js');
  for (const name of names) {
    const stream = (process[name] = name === 'stdin' ? inputFrom(port) : sender(port, name));
    if (name === 'stdin') continue;
    require('native:console').redirect(name === 'stdout' ? 1 : 2, (/** @type {string} */ text) => stream.write(text));
  }
}

module.exports = { adoptStreams, openStreams };
