'use strict';
// From a stream to an async iterator, and back. Each `await` here is a microtask that Node spends too.

const { nextTick } = require('native:node');
const { ERR_INVALID_ARG_TYPE } = require('../errors.js');
const { streamError } = require('./base.js');
const { destroy, finished } = require('./finished.js');
const { Readable } = require('./readable.js');

/** @type {(stream: any, options?: { destroyOnReturn?: boolean }) => AsyncGenerator<any>} */
async function* chunksOf(stream, options) {
  /** @type {((value?: unknown) => void) | undefined} */
  let sleeper;
  /** @type {{ error: unknown } | undefined} */
  let outcome;
  const wake = () => sleeper?.();
  stream.on('readable', wake);
  const stopWatching = finished(stream, { writable: false }, (/** @type {unknown} */ error) => {
    outcome = { error };
    wake();
  });

  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (!outcome) await new Promise((resolve) => (sleeper = resolve));
      else if (outcome.error) throw outcome.error;
      else return;
    }
  } catch (error) {
    outcome = { error };
    throw error;
  } finally {
    const mayDestroy = outcome?.error || options?.destroyOnReturn !== false;
    if (mayDestroy && (!outcome || stream._readableState.autoDestroy)) {
      destroy(stream, null);
    } else {
      stream.off('readable', wake);
      stopWatching();
    }
  }
}

/**
 * Lets an iterator clean up, telling it of the error if it can take one.
 * @type {(iterator: any, error: unknown) => Promise<void>}
 */
async function close(iterator, error) {
  if (error != null && typeof iterator.throw === 'function') {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === 'function') await (await iterator.return()).value;
}

/** @type {(iterable: any, options?: object) => any} */
function streamOf(iterable, options) {
  if (typeof iterable === 'string' || require('../buffer/class.js').Buffer.isBuffer(iterable)) {
    const read = () => [iterable, null].forEach((chunk) => whole.push(chunk));
    const whole = new Readable({ objectMode: true, ...options, read });
    return whole;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw ERR_INVALID_ARG_TYPE('iterable', ['Iterable'], iterable);
  const iterator = isAsync ? iterable[Symbol.asyncIterator]() : iterable[Symbol.iterator]();
  const stream = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      while (isPulling) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = !isAsync && typeof value?.then === 'function' ? await value : value;
        if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
        isPulling = stream.push(chunk);
      }
    } catch (error) {
      stream.destroy(error);
    }
    return undefined;
  }

  stream._read = () => void (isPulling || pull());
  /** @type {(error: unknown, callback: () => void) => void} */
  stream._destroy = (error, callback) => {
    close(iterator, error).then(
      () => nextTick(callback, error),
      (failure) => nextTick(callback, failure || error),
    );
  };
  return stream;
}

module.exports = { chunksOf, streamOf };
