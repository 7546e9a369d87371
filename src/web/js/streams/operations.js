'use strict';

// The readers that the platform brings: a pipe, a tee and an async iterator.

const { queueMicrotask } = require('native:engine');
const { toSignal, whenAborted } = require('../abort.js');
const { toDictionary } = require('../webidl.js');
const { adopting, toStrategy } = require('./parts.js');
const { Source } = require('./source.js');

/** @typedef {InstanceType<typeof Source>} SourceState */
/** @typedef {InstanceType<typeof import('./sink.js').Sink>} SinkState */

const ignore = () => {};

/** https://streams.spec.whatwg.org/#readable-stream-pipe-to */
class Pipe {
  result = Promise.withResolvers();
  #isReading = false;
  #isShuttingDown = false;
  /** @type {Promise<unknown> | undefined} */
  #lastWrite;
  #withdraw = ignore;

  /**
   * @param {SourceState} source
   * @param {SinkState} sink
   * @param {Readonly<Record<string, any>>} options
   */
  constructor(source, sink, options) {
    this.source = source;
    this.sink = sink;
    this.options = options;
    this.sourceClosed = source.acquire();
    this.writer = sink.acquire();
    source.isDisturbed = true;
  }

  start() {
    const { source, sink } = this;
    const { signal } = this.options;
    if (signal?.aborted) return this.#aborted(signal.reason);
    if (signal) this.#withdraw = whenAborted(signal, () => this.#aborted(signal.reason));
    if (source.state === 'errored') return this.#sourceFailed(source.reason);
    if (sink.state === 'errored') return this.#sinkFailed(sink.reason);
    if (source.state === 'closed') return this.#sourceEnded();
    if (sink.isClosing || sink.state === 'closed') return this.#sinkFailed(new TypeError('Destination stream closed'));
    this.sourceClosed.promise.then(
      () => this.#isReading || this.#sourceEnded(),
      (reason) => this.#sourceFailed(reason),
    );
    this.writer.closed.promise.then(undefined, this.#sinkFailed);
    this.#next();
  }

  #next() {
    const { desiredSize } = this.sink;
    if (this.#isShuttingDown || desiredSize === null) return;
    if (desiredSize <= 0) return void this.writer.ready.promise.then(() => this.#next(), this.#sinkFailed);
    this.#isReading = true;
    this.source.read({
      // The write comes later, so that it never runs inside the source's own `enqueue`.
      chunk: (value) => queueMicrotask(() => this.#write(value)),
      close: () => this.#sourceEnded(),
      error: ignore,
    });
  }

  /** @param {unknown} chunk */
  #write(chunk) {
    this.#isReading = false;
    this.#lastWrite = this.sink.write(chunk);
    this.#lastWrite.then(undefined, this.#sinkFailed);
    this.#next();
  }

  #sourceEnded() {
    const { sink } = this;
    const close = () => {
      if (sink.state === 'errored') return Promise.reject(sink.reason);
      return sink.isClosing || sink.state === 'closed' ? Promise.resolve() : sink.close();
    };
    this.#shutDown(this.options.preventClose ? undefined : close);
  }

  /** @param {unknown} reason */
  #sourceFailed(reason) {
    this.#shutDown(this.options.preventAbort ? undefined : () => this.sink.abort(reason), { reason });
  }

  /** @param {unknown} reason */
  #sinkFailed = (reason) => {
    this.#shutDown(this.options.preventCancel ? undefined : () => this.source.cancel(reason), { reason });
  };

  /** @param {unknown} reason */
  #aborted(reason) {
    const { source, sink, options } = this;
    const stopBoth = () =>
      Promise.all([
        !options.preventAbort && sink.state === 'writable' && sink.abort(reason),
        !options.preventCancel && source.state === 'readable' && source.cancel(reason),
      ]);
    this.#shutDown(stopBoth, { reason });
  }

  /** @type {(action: (() => Promise<unknown>) | undefined, failure?: { reason: unknown }) => void} */
  #shutDown(action, failure) {
    if (this.#isShuttingDown) return;
    this.#isShuttingDown = true;
    const finish = () => this.#finish(failure);
    const isWriting = this.sink.state === 'writable' && !this.sink.isClosing;
    const written = isWriting ? (this.#lastWrite?.then(ignore, ignore) ?? Promise.resolve()) : undefined;
    if (action) (written?.then(action) ?? action()).then(finish, (reason) => this.#finish({ reason }));
    else if (written) written.then(finish);
    else finish();
  }

  /** @param {{ reason: unknown }} [failure] */
  #finish(failure) {
    this.sink.release();
    this.source.release();
    this.#withdraw();
    if (failure) this.result.reject(failure.reason);
    else this.result.resolve(undefined);
  }
}

/** @type {(source: SourceState, destination: unknown, given: unknown) => Promise<unknown>} */
function pipe(source, destination, given) {
  const sink = require('./writable.js').sinkOf(destination);
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(given, 'StreamPipeOptions');
  if (signal !== undefined) toSignal(signal);
  if (source.lock || sink.lock) throw new TypeError('Cannot pipe from or to a locked stream');
  const running = new Pipe(source, sink, { preventAbort, preventCancel, preventClose, signal });
  running.start();
  return running.result.promise;
}

/**
 * https://streams.spec.whatwg.org/#abstract-opdef-readablestreamdefaulttee
 * @param {SourceState} source
 */
function tee(source) {
  const closed = source.acquire();
  const canceled = Promise.withResolvers();
  /** @type {unknown[]} */
  const reasons = [];
  let [cancels, isReading, readsAgain] = [0, false, false];

  /** @param {unknown} value */
  function share(value) {
    readsAgain = false;
    for (const branch of branches) branch.enqueue(value);
    isReading = false;
    if (readsAgain) pull();
  }
  function close() {
    for (const branch of branches) branch.close();
    if (cancels < 2) canceled.resolve(undefined);
  }
  function pull() {
    readsAgain = isReading;
    if (isReading) return;
    isReading = true;
    source.read({ chunk: (value) => queueMicrotask(() => share(value)), close, error: ignore });
  }
  /** @type {(index: number, reason: unknown) => Promise<unknown>} */
  function cancel(index, reason) {
    reasons[index] = reason;
    if (++cancels === 2) canceled.resolve(source.cancel(reasons));
    return canceled.promise;
  }

  const branches = [0, 1].map((index) =>
    new Source(toStrategy(undefined, 1)).start({ pull, cancel: (reason) => cancel(index, reason) }),
  );
  closed.promise.then(undefined, (reason) => {
    for (const branch of branches) branch.error(reason);
    if (cancels < 2) canceled.resolve(undefined);
  });
  return branches;
}

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

/**
 * https://webidl.spec.whatwg.org/#es-asynchronous-iterator-prototype-object, where each call waits for the one before.
 * @type {(source: SourceState, preventCancel: boolean) => object}
 */
function iterate(source, preventCancel) {
  source.acquire();
  let isFinished = false;
  /** @type {Promise<unknown> | undefined} */
  let ongoing;

  /** @param {() => Promise<unknown>} steps */
  const inTurn = (steps) => (ongoing = ongoing ? ongoing.then(steps, steps) : steps());
  function finish() {
    isFinished = true;
    source.release();
  }
  function read() {
    if (isFinished) return Promise.resolve({ done: true, value: undefined });
    const { promise, resolve, reject } = Promise.withResolvers();
    source.read({
      chunk: (value) => resolve({ done: false, value }),
      close: () => (finish(), resolve({ done: true, value: undefined })),
      error: (reason) => (finish(), reject(reason)),
    });
    return promise.then((result) => ((ongoing = undefined), result));
  }
  /** @param {unknown} reason */
  function stop(reason) {
    if (isFinished) return Promise.resolve();
    const stopped = preventCancel ? Promise.resolve() : source.cancel(reason);
    finish();
    return adopting(stopped);
  }

  return {
    __proto__: AsyncIteratorPrototype,
    next: () => inTurn(read),
    return: (/** @type {unknown} */ value) => inTurn(() => stop(value)).then(() => ({ done: true, value })),
  };
}

module.exports = { iterate, pipe, tee };
