'use strict';
// Knowing when a stream is over, and making it so.

const { nextTick } = require('native:node');
const { AbortError, ERR_INVALID_ARG_TYPE } = require('../errors.js');
const { Subscriptions, abortError, addAbortListener } = require('../events-helpers.js');
const { validateAbortSignal, validateFunction, validateObject } = require('../validators.js');
const { isNode10, streamError } = require('./base.js');

/** @import { Callback } from './life.js' */

/** @type {(value: any) => boolean} */
const canRead = (value) =>
  typeof value?.pipe === 'function' &&
  typeof value.on === 'function' &&
  (!value._writableState || (!!value._readableState && value._readableState.readable !== false));

/** @type {(value: any) => boolean} */
const canWrite = (value) =>
  typeof value?.write === 'function' &&
  typeof value.on === 'function' &&
  (!value._readableState || value._writableState?.writable !== false);

/** @type {(value: any) => boolean} */
const isStream = (value) => !!(value?._readableState || value?._writableState) || canRead(value) || canWrite(value);

/** @type {(stream: any) => boolean} */
const isReadable = (stream) => canRead(stream) && !!stream.readable && !stream.destroyed;

/** @type {(stream: any) => boolean} */
const isWritable = (stream) => canWrite(stream) && !!stream.writable && !stream.destroyed;

/**
 * Whether all was read, even if the `end` event is still to come.
 * @type {(stream: any) => boolean}
 */
const isReadOut = ({ _readableState: state }) =>
  !!state && !state.errored && (state.endEmitted || (state.ended && state.length === 0));

/**
 * Whether all was written, even if the `finish` event is still to come.
 * @type {(stream: any) => boolean}
 */
const isWrittenOut = ({ _writableState: state }) =>
  !!state && (state.finished || (!state.errored && state.ended && state.length === 0));

/**
 * Calls back once, when the stream has ended, failed or closed too soon. Returns a function that stops watching.
 * @type {(stream: any, options: any, callback?: any) => () => void}
 */
function finished(stream, options, callback) {
  if (callback === undefined) [options, callback] = [undefined, options];
  options ??= {};
  validateObject(options, 'options');
  validateFunction(callback, 'callback');
  validateAbortSignal(options.signal, 'options.signal');
  if (!isStream(stream)) throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);

  const { readable = canRead(stream), writable = canWrite(stream), signal } = options;
  const state = stream._writableState ?? stream._readableState;
  const subscriptions = new Subscriptions();
  let hasEnded = isNode10 ? stream.readableEnded : isReadOut(stream);
  let hasFinished = isNode10 ? stream.writableFinished : isWrittenOut(stream);
  // Where a `close` event will follow, that is the moment to report.
  let willClose = !!state?.autoDestroy && state.emitClose && !state.closed;
  willClose &&= readable === canRead(stream) && writable === canWrite(stream);
  let isSettled = false;
  /** @type {Disposable | undefined} */
  let abortListener;

  /** @param {unknown[]} error */
  function settle(...error) {
    if (isSettled) return;
    isSettled = true;
    abortListener?.[Symbol.dispose]();
    callback.apply(stream, error);
  }

  function stop() {
    isSettled = true;
    abortListener?.[Symbol.dispose]();
    subscriptions.clear();
  }

  /** @type {(otherIsWanted: boolean, otherIsDone: boolean, otherIsOpen: boolean) => void} */
  function sideIsDone(otherIsWanted, otherIsDone, otherIsOpen) {
    if (stream.destroyed) willClose = false;
    if (willClose && (!otherIsOpen || otherIsWanted)) return;
    if (!otherIsWanted || otherIsDone) settle();
  }

  function onClose() {
    const isCutShort =
      (readable && !hasEnded && canRead(stream) && (isNode10 ? !stream._readableState?.ended : !isReadOut(stream))) ||
      (writable && !hasFinished && !isWrittenOut(stream));
    if (state?.errored) settle(state.errored);
    else if (isCutShort) settle(streamError('ERR_STREAM_PREMATURE_CLOSE'));
    else settle();
  }

  if (state?.closed && !isNode10) {
    nextTick(onClose);
    return stop;
  }
  subscriptions.add(stream, 'end', () => {
    hasEnded = true;
    sideIsDone(writable, hasFinished, stream.writable);
  });
  subscriptions.add(stream, 'finish', () => {
    hasFinished = true;
    sideIsDone(readable, hasEnded, stream.readable);
  });
  if (options.error !== false) subscriptions.add(stream, 'error', settle);
  subscriptions.add(stream, 'close', onClose);

  const hasNothingToWaitFor =
    (!readable && (!willClose || isReadable(stream)) && (hasFinished || !isWritable(stream)) && !state?.pendingcb) ||
    (!writable && (!willClose || isWritable(stream)) && (hasEnded || !isReadable(stream)));
  if (isNode10) return stop;
  if (state?.errorEmitted ? !willClose : hasNothingToWaitFor)
    nextTick(() => (state?.errored ? settle(state.errored) : settle()));

  if (signal) {
    const abort = () => {
      subscriptions.clear();
      settle(abortError(signal));
    };
    if (signal.aborted) nextTick(abort);
    else abortListener = addAbortListener(signal, abort);
  }
  return stop;
}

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
  if (!isStream(stream)) throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  const abort = () => stream.destroy(abortError(signal));
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}

module.exports = { addAbortSignal, canRead, destroy, dispose, finished, isReadable, isStream, isWritable };
