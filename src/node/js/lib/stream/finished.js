'use strict';
// `stream.finished`. A stream is over when each direction that is watched has run its course, or when it fails or closes.

const { nextTick } = require('native:node');
const { Subscriptions, abortError } = require('../events-helpers.js');
const { validateAbortSignal, validateFunction, validateObject } = require('../validators.js');
const { isNode10, streamError } = require('./base.js');
const { canRead, canWrite, isReadable, isWritable, validateStream } = require('./status.js');

/**
 * @typedef {object} Direction
 * @property {'readable' | 'writable'} name Of the option that picks it, and of the property that says it is open.
 * @property {string} lastEvent
 * @property {(stream: any) => boolean} exists
 * @property {(stream: any) => boolean} isOpen
 * @property {(stream: any) => boolean} isThrough Whether all the data has passed. The last event may be yet to come.
 * @property {(stream: any) => boolean} losesData Whether a `close` now would be premature.
 */

/** @type {(state: any) => boolean} */
const ranDry = (state) => !!state && !state.errored && state.ended && state.length === 0;

/** @type {(state: any) => boolean} */
const isFlushed = (state) => state?.finished || ranDry(state);

/** @type {(stream: any) => boolean} */
const canPause = (stream) => typeof stream.pause === 'function' && typeof stream.resume === 'function';

/** @type {Direction} */
const READING = {
  name: 'readable',
  lastEvent: 'end',
  exists: canRead,
  isOpen: isReadable,
  isThrough: ({ readableEnded, _readableState: state }) =>
    isNode10 ? readableEnded : ranDry(state) || (state?.endEmitted && !state.errored),
  losesData: (stream) =>
    canRead(stream) && (isNode10 ? !stream._readableState?.ended : canPause(stream) && !READING.isThrough(stream)),
};

/** @type {Direction} */
const WRITING = {
  name: 'writable',
  lastEvent: 'finish',
  exists: canWrite,
  isOpen: isWritable,
  isThrough: (stream) => (isNode10 ? stream.writableFinished : isFlushed(stream._writableState)),
  losesData: ({ writable, _writableState: state }) => (state ? !isFlushed(state) : writable),
};

const DIRECTIONS = [READING, WRITING];

class Watch {
  #stream;
  /** Either side's, for what they share. An old-style stream has none. */
  #state;
  /** @type {Function | undefined} Gone once it has been called, or is no longer wanted. */
  #callback;
  /** @type {Direction[]} */
  #watched;
  /** @type {Direction[]} Those of them that have yet to run their course. */
  #awaited;
  /** The stream will close itself after just these directions, so the report can wait until it has let go of all it holds. */
  #closesAfterwards;
  /** As documented, these stay after the report, so that a late `error` is not thrown. */
  #onStream = new Subscriptions();
  #onSignal = new Subscriptions();

  /**
   * @param {any} stream
   * @param {any} options
   * @param {Function} callback
   */
  constructor(stream, options, callback) {
    const state = stream._writableState ?? stream._readableState;
    this.#stream = stream;
    this.#state = state;
    this.#callback = callback;
    this.#watched = DIRECTIONS.filter(({ name, exists }) =>
      options[name] === undefined ? exists(stream) : options[name],
    );
    this.#awaited = this.#watched.filter(({ isThrough }) => !isThrough(stream));
    const watchesAll = DIRECTIONS.every((direction) => this.#watched.includes(direction) === direction.exists(stream));
    this.#closesAfterwards = watchesAll && state?.autoDestroy && state.emitClose && !state.closed;

    if (state?.closed && !isNode10) {
      nextTick(() => this.#closed());
      return;
    }
    for (const direction of DIRECTIONS) this.#onStream.add(stream, direction.lastEvent, () => this.#ended(direction));
    if (options.error !== false) this.#onStream.add(stream, 'error', (...args) => this.#report(...args));
    this.#onStream.add(stream, 'close', () => this.#closed());
    if (isNode10) return;
    if (this.#hasMissedTheEnd()) nextTick(() => this.#conclude(false));
    if (options.signal) this.#heed(options.signal);
  }

  stop() {
    this.#callback = undefined;
    this.#onSignal.clear();
    this.#onStream.clear();
  }

  /** Whether no event is left to wait for. That is assumed only of a failed stream, or of a single direction. */
  #hasMissedTheEnd() {
    if (this.#closesAfterwards) return false;
    if (this.#state?.errorEmitted) return true;
    /** @param {Direction} direction */
    const isShut = ({ name, isOpen }) =>
      (typeof this.#stream[name] === 'boolean' || this.#stream.destroyed) && !isOpen(this.#stream);
    /** @param {Direction} direction */
    const isAtRest = (direction) =>
      (direction.isThrough(this.#stream) || isShut(direction)) && !(direction === WRITING && this.#state?.pendingcb);
    return DIRECTIONS.some((direction) => this.#watched.every((each) => each === direction) && isAtRest(direction));
  }

  /** @param {any} signal */
  #heed(signal) {
    const abort = () => {
      this.#onStream.clear();
      this.#report(abortError(signal));
    };
    if (signal.aborted) nextTick(abort);
    else this.#onSignal.addAbort(signal, abort);
  }

  /** @param {Direction} direction */
  #ended(direction) {
    this.#awaited = this.#awaited.filter((each) => each !== direction);
    if (this.#awaited.length > 0) return;
    const isHeldOpen = DIRECTIONS.some((each) => !this.#watched.includes(each) && this.#stream[each.name]);
    if (!this.#closesAfterwards || this.#stream.destroyed || isHeldOpen) this.#report();
  }

  #closed() {
    this.#conclude(this.#awaited.some(({ losesData }) => losesData(this.#stream)));
  }

  /** @param {boolean} isPremature */
  #conclude(isPremature) {
    const error = this.#state?.errored || (isPremature && streamError('ERR_STREAM_PREMATURE_CLOSE'));
    this.#report(...(error ? [error] : []));
  }

  /** @param {unknown[]} args */
  #report(...args) {
    const callback = this.#callback;
    this.#callback = undefined;
    this.#onSignal.clear();
    callback?.apply(this.#stream, args);
  }
}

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
  validateStream(stream);
  const watch = new Watch(stream, options, callback);
  return () => watch.stop();
}

module.exports = { finished };
