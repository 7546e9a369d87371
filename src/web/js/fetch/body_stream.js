'use strict';

// Between a body's bytes and a `ReadableStream`.

const { concatenate } = require('../blob.js');
const { toStrategy } = require('../streams/parts.js');
const { ReadableStream } = require('../streams/readable.js');
const { Source } = require('../streams/source.js');

/** @typedef {import('native:text').Bytes} Bytes */
/** @typedef {InstanceType<typeof Source>} SourceState */

/**
 * A stream of one chunk. It comes when `arrive` calls back, or without that as soon as the stream has started.
 * @param {Bytes} bytes
 * @param {(deliver: () => void, fail: (reason: unknown) => void) => void} [arrive]
 */
function streamOf(bytes, arrive) {
  const source = new Source(toStrategy(undefined, arrive ? 0 : 1));
  let isAsked = false;
  function deliver() {
    if (bytes.length > 0) source.enqueue(bytes.slice());
    source.close();
  }
  function pull() {
    if (!arrive) deliver();
    else if (!isAsked) arrive(deliver, (reason) => source.error(reason));
    isAsked = true;
  }
  return new ReadableStream(source.start({ pull }));
}

/**
 * Locks a stream for good, and reads it to its end.
 * @type {(source: SourceState, done: (bytes: Bytes) => void, error: (reason: unknown) => void) => void}
 */
function readAll(source, done, error) {
  /** @type {Bytes[]} */
  const chunks = [];
  source.acquire();
  const next = () => source.read({ chunk, close: () => done(concatenate(chunks)), error });
  /** @param {unknown} value */
  function chunk(value) {
    if (!(value instanceof Uint8Array)) return error(new TypeError('Failed to fetch'));
    chunks.push(/** @type {Bytes} */ (value));
    require('native:engine').queueMicrotask(next);
  }
  next();
}

module.exports = { readAll, streamOf };
