'use strict';

// Between a body's bytes and a `ReadableStream`.

const { concatenate } = require('../blob.js');
const { toStrategy } = require('../streams/parts.js');
const { ReadableStream } = require('../streams/readable.js');
const { Source } = require('../streams/source.js');

/** @typedef {import('native:text').Bytes} Bytes */
/** @typedef {InstanceType<typeof Source>} SourceState */
/** @typedef {(deliver: (chunk: Bytes, isLast: boolean) => void, fail: (reason: unknown) => void) => void} Feed */

/**
 * A stream of the chunks that `feed` delivers. Without that, `bytes` come as soon as the stream has started.
 * @param {Bytes} bytes
 * @param {Feed} [feed]
 * @param {() => void} [cancel]
 */
function streamOf(bytes, feed, cancel) {
  const source = new Source(toStrategy(undefined, feed ? 0 : 1));
  let isAsked = false;
  /** @type {Parameters<Feed>[0]} */
  function deliver(chunk, isLast) {
    if (chunk.length > 0) source.enqueue(chunk);
    if (isLast) source.close();
  }
  function pull() {
    if (!feed) deliver(bytes.slice(), true);
    else if (!isAsked) feed(deliver, (reason) => source.error(reason));
    isAsked = true;
  }
  return new ReadableStream(source.start({ pull, cancel }));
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
