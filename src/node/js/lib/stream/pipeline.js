'use strict';
// `stream.pipeline`: joins streams, iterables and functions, and takes them all down if one fails.

const { nextTick } = require('native:node');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_RETURN_VALUE, ERR_MISSING_ARGS } = require('../errors.js');
const { abortError, addAbortListener } = require('../events-helpers.js');
const { validateAbortSignal, validateFunction } = require('../validators.js');
const { isNode10, streamError } = require('./base.js');
const { destroy } = require('./abort.js');
const { finished } = require('./finished.js');
const { canRead, isReadable, isStream } = require('./status.js');

/** @type {(value: any) => boolean} */
const isIterable = (value) => typeof (value?.[Symbol.asyncIterator] ?? value?.[Symbol.iterator]) === 'function';

/** @type {(error: any) => boolean} */
const isPrematureClose = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

class Pipeline {
  /** How many ends of joints are still open. */
  #open = 0;
  /** @type {any} */
  #error;
  /** @type {unknown} What a function in the last place resolved with. */
  #value;
  /** @type {((error: unknown) => void)[]} */
  #teardowns = [];
  /** @type {(() => void)[]} Run on success, so that a last stream that is still readable can be used further. */
  #releases = [];
  /** @type {any} */
  #controller;
  /** @type {Disposable | undefined} */
  #abortListener;
  #callback;

  /**
   * @param {(error: unknown, value: unknown) => void} callback
   * @param {any} signal
   */
  constructor(callback, signal) {
    validateAbortSignal(signal, 'options.signal');
    this.#callback = callback;
    if (signal) this.#abortListener = addAbortListener(signal, () => this.#report(abortError(signal), false));
  }

  /**
   * Joins the stages and returns the last stream.
   * @type {(stages: any[], endsLast: boolean) => any}
   */
  run(stages, endsLast) {
    let upstream;
    for (const [index, stage] of stages.entries()) {
      const isLast = index === stages.length - 1;
      const ends = !isLast || endsLast;
      if (isStream(stage)) this.#supervise(stage, { readable: !isLast, writable: index > 0 }, ends, stages[index + 1]);
      if (index === 0) upstream = this.#source(stage);
      else if (typeof stage === 'function') upstream = this.#through(upstream, stage, index, isLast);
      else upstream = this.#join(upstream, stage, ends, isLast);
    }
    return upstream;
  }

  /** @type {(stream: any, sides: { readable: boolean, writable: boolean }, ends: boolean, next?: any) => void} */
  #supervise(stream, sides, ends, next) {
    if (isStream(next) && (next.closed || next.destroyed)) throw streamError('ERR_STREAM_UNABLE_TO_PIPE');
    const isUsableAfter = !sides.readable && isReadable(stream);
    if (ends) {
      let isDone = false;
      const stop = finished(stream, sides, (/** @type {unknown} */ error) => (isDone = !error));
      this.#teardowns.push((error) => {
        if (!isDone) destroy(stream, error || streamError('ERR_STREAM_DESTROYED', 'pipe'));
      });
      if (isUsableAfter) this.#releases.push(stop);
    }
    const onError = (/** @type {any} */ error) => {
      if (error && error.name !== 'AbortError' && !isPrematureClose(error)) this.#report(error, false);
    };
    stream.on('error', onError);
    if (isUsableAfter) this.#releases.push(() => stream.removeListener('error', onError));
  }

  get #stageOptions() {
    this.#controller ??= new (require('../../../../web/js/abort.js').AbortController)();
    return { signal: this.#controller.signal };
  }

  /** @param {any} stage */
  #source(stage) {
    const source = typeof stage === 'function' ? stage(this.#stageOptions) : stage;
    if (isIterable(source) || canRead(source)) return source;
    if (source !== stage) throw ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or Stream', 'source', source);
    throw ERR_INVALID_ARG_TYPE('source', ['Stream', 'Iterable', 'AsyncIterable', 'function'], stage);
  }

  /** @type {(upstream: any, stage: Function, index: number, isLast: boolean) => any} */
  #through(upstream, stage, index, isLast) {
    const result = stage(upstream, this.#stageOptions);
    if (!isLast) {
      if (typeof result?.[Symbol.asyncIterator] === 'function') return result;
      throw ERR_INVALID_RETURN_VALUE('AsyncIterable', `transform[${index - 1}]`, result);
    }
    // The caller is always handed a stream, so a last function's output goes into one.
    const output = new (require('./transform.js').PassThrough)({ objectMode: true });
    if (typeof result?.then === 'function') {
      const done = this.#openEnd();
      result.then(
        (/** @type {unknown} */ value) => {
          this.#value = value;
          if (value != null) output.write(value);
          output.end();
          done();
        },
        (/** @type {unknown} */ error) => {
          output.destroy(error);
          done(error);
        },
      );
    } else if (typeof result?.[Symbol.asyncIterator] === 'function') {
      pump(result, output, true, this.#openEnd());
    } else {
      throw ERR_INVALID_RETURN_VALUE('AsyncIterable or Promise', 'destination', result);
    }
    this.#teardowns.push((error) => error && output.on('error', () => {}).destroy(error));
    return output;
  }

  /** @type {(upstream: any, stream: any, ends: boolean, isLast: boolean) => any} */
  #join(upstream, stream, ends, isLast) {
    if (!isStream(stream)) throw ERR_INVALID_ARG_TYPE('stream', ['Stream', 'function'], stream);
    if (!canRead(upstream)) {
      pump(upstream, stream, ends, this.#openEnd());
      return stream;
    }
    const [readEnd, writeEnd] = [this.#openEnd(), this.#openEnd()];
    let hasEnded = false;
    const end = () => {
      hasEnded = true;
      stream.end();
    };
    stream.on('close', () => hasEnded || this.#report(streamError('ERR_STREAM_PREMATURE_CLOSE'), false));
    upstream.pipe(stream, { end: false });
    if (!ends) writeEnd();
    else if (upstream.readableEnded) nextTick(end);
    else upstream.once('end', end);

    finished(upstream, { readable: true, writable: false }, (/** @type {unknown} */ error) => {
      // A source that closed with all its data in hand will still end.
      const state = upstream._readableState;
      if (isPrematureClose(error) && state?.ended && !state.errored)
        upstream.once('end', readEnd).once('error', readEnd);
      else readEnd(error);
    });
    const stop = finished(stream, { readable: false, writable: true }, writeEnd);
    if (isLast && isReadable(stream)) this.#releases.push(stop);
    return stream;
  }

  /** @returns {(error?: unknown) => void} */
  #openEnd() {
    this.#open++;
    return (error) => this.#report(error, --this.#open === 0);
  }

  /** @type {(error: any, isOver: boolean) => void} */
  #report(error, isOver) {
    // A premature close or an abort is usually the echo of a more telling error.
    const known = this.#error;
    if (error && (!known || isPrematureClose(known) || known.name === 'AbortError')) this.#error = error;
    if (!this.#error && !isOver) return;
    for (const teardown of this.#teardowns.splice(0)) teardown(this.#error);
    this.#abortListener?.[Symbol.dispose]();
    this.#controller?.abort();
    if (!isOver) return;
    if (!this.#error) for (const release of this.#releases) release();
    nextTick(this.#callback, this.#error, this.#value);
  }
}

/**
 * Writes an iterable's items to a stream, waiting whenever it is full.
 * @type {(iterable: any, stream: any, ends: boolean, done: (error?: unknown) => void) => Promise<void>}
 */
async function pump(iterable, stream, ends, done) {
  /** @type {unknown} */
  let failure;
  /** @type {(() => void) | undefined} */
  let sleeper;
  const wake = (/** @type {unknown} */ error) => {
    failure ||= error;
    sleeper?.();
  };
  /** @type {() => Promise<void>} */
  const sleep = () =>
    new Promise((resolve, reject) => {
      sleeper = () => (failure ? reject(failure) : resolve());
      if (failure) reject(failure);
    });
  stream.on('drain', wake);
  const stop = finished(stream, { readable: false }, wake);
  try {
    if (stream.writableNeedDrain) await sleep();
    for await (const chunk of iterable) if (!stream.write(chunk)) await sleep();
    if (ends) {
      stream.end();
      await sleep();
    }
    done();
  } catch (error) {
    done(error);
  } finally {
    stop();
    stream.off('drain', wake);
  }
}

/** @type {(stages: any[], callback: (error: unknown, value?: unknown) => void, options?: any) => any} */
function runPipeline(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
  if (stages.length < 2) throw ERR_MISSING_ARGS('streams');
  if (isNode10) return runNode10Pipeline(stages, callback);
  let isCalled = false;
  const pipeline = new Pipeline((error, value) => {
    if (isCalled) return;
    isCalled = true;
    callback(error, value);
  }, options?.signal);
  return pipeline.run(stages, options?.end !== false);
}

/**
 * Node 10 takes only streams, destroys them without the error, and calls back as soon as the last is over.
 * @type {(streams: any[], callback: (error: unknown) => void) => any}
 */
function runNode10Pipeline(streams, callback) {
  const open = new Set(streams);
  /** @type {unknown} */
  let firstError;
  const destroyOpen = () => open.forEach((stream) => open.delete(stream) && stream.destroy());
  streams.forEach((stream, index) => {
    const isLast = index === streams.length - 1;
    stream.on('close', () => open.delete(stream));
    finished(stream, { readable: !isLast, writable: index > 0 }, (/** @type {unknown} */ error) => {
      firstError ||= error;
      if (!error) open.delete(stream);
      if (error || isLast) destroyOpen();
      if (isLast) callback(firstError);
    });
  });
  return streams.reduce((source, destination) => source.pipe(destination));
}

/** @param {any[]} args the stages, then a callback */
function pipeline(...args) {
  validateFunction(args.at(-1), 'streams[stream.length - 1]');
  return runPipeline(args.slice(0, -1), args.at(-1));
}

module.exports = { isIterable, pipeline, runPipeline };
