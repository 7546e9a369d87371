'use strict';
// Cutting a stream short: on demand, at the end of a `using` block, or by a signal.

const { AbortError } = require('../errors.js');
const { abortError, addAbortListener } = require('../events-helpers.js');
const { validateAbortSignal } = require('../validators.js');
const { finished } = require('./finished.js');
const { isReadable, isWritable, validateStream } = require('./status.js');

/**
 * Destroys a stream. One that was still open fails with an `AbortError`.
 * @type {(stream: any, error?: unknown) => void}
 */
function destroy(stream, error) {
  if (!stream || stream.destroyed) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = new AbortError();
  if (typeof stream.destroy === 'function') stream.destroy(error);
  else stream.close?.();
}

/** @param {any} stream */
function dispose(stream) {
  const isComplete = stream._readableState ? stream.readableEnded : stream.writableFinished;
  const reason = stream.destroyed || isComplete ? null : new AbortError();
  stream.destroy(reason);
  return new Promise((resolve, reject) => {
    finished(stream, (/** @type {unknown} */ error) => (error && error !== reason ? reject(error) : resolve(null)));
  });
}

/** @type {(signal: any, stream: any) => any} */
function addAbortSignal(signal, stream) {
  validateAbortSignal(signal ?? null, 'signal');
  validateStream(stream);
  const abort = () => stream.destroy(abortError(signal));
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}

module.exports = { addAbortSignal, destroy, dispose };
