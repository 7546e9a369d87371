'use strict';

// The state of a writable stream and of its controller: https://streams.spec.whatwg.org/#ws-all-abstract-ops.

const { AbortController } = require('../abort.js');
const { Fifo } = require('../fifo.js');
const { ChunkQueue, Status, promised, refused } = require('./parts.js');

/** @typedef {PromiseWithResolvers<any>} Request */
/** @typedef {{ ready: InstanceType<typeof Status>, closed: InstanceType<typeof Status> }} Lock */
/**
 * @typedef {object} SinkSteps
 * @property {() => unknown} [start]
 * @property {(chunk: any) => unknown} [write]
 * @property {() => unknown} [close]
 * @property {(reason: unknown) => unknown} [abort]
 */

const CLOSE = Symbol('close');

class Sink {
  /** @type {'writable' | 'erroring' | 'errored' | 'closed'} */
  state = 'writable';
  /** @type {unknown} */
  reason;
  /** @type {Lock | undefined} The writer's promises, while there is a writer. */
  lock;
  aborter = new AbortController();
  #queue;
  /** @type {SinkSteps} */
  #steps = {};
  #writes = new Fifo();
  /** @type {Request | undefined} */
  #closing;
  /** @type {Request & { reason: unknown, wasErroring: boolean } | undefined} */
  #aborting;
  /** The sink is starting, writing or closing. */
  #isBusy = true;
  #isFull = false;

  /** @param {import('./parts.js').Strategy} strategy */
  constructor(strategy) {
    this.#queue = new ChunkQueue(strategy);
  }

  /** @param {SinkSteps} steps */
  start(steps) {
    this.#steps = steps;
    this.#updateBackpressure();
    this.#await(
      Promise.resolve(steps.start?.()),
      () => this.#advance(),
      () => {},
    );
    return this;
  }

  get isClosing() {
    return this.#closing !== undefined;
  }

  get isOver() {
    return this.state === 'closed' || this.state === 'errored';
  }

  get desiredSize() {
    if (this.state === 'writable') return this.#queue.desiredSize;
    return this.state === 'closed' ? 0 : null;
  }

  /** @type {(work: Promise<unknown>, onDone: () => void, onFailure: (reason: unknown) => void) => void} */
  #await(work, onDone, onFailure) {
    work.then(
      () => {
        this.#isBusy = false;
        onDone();
      },
      (reason) => {
        this.#isBusy = false;
        onFailure(reason);
        if (this.state === 'writable') this.error(reason);
        else this.#finishErroring();
      },
    );
  }

  #updateBackpressure() {
    if (this.isClosing || this.state !== 'writable' || this.#isFull === this.#queue.desiredSize <= 0) return;
    this.#isFull = !this.#isFull;
    if (!this.lock) return;
    if (this.#isFull) this.lock.ready = new Status();
    else this.lock.ready.resolve();
  }

  #advance() {
    if (this.#isBusy || this.isOver) return;
    if (this.state === 'erroring') return this.#finishErroring();
    if (this.#queue.isEmpty) return;
    this.#isBusy = true;
    if (this.#queue.peek() === CLOSE) this.#runClose();
    else this.#runWrite();
  }

  #runWrite() {
    const { resolve, reject } = this.#writes.shift();
    const onDone = () => {
      resolve();
      this.#queue.shift();
      this.#updateBackpressure();
      this.#advance();
    };
    this.#await(promised(this.#steps.write, this.#queue.peek()), onDone, reject);
  }

  #runClose() {
    this.#queue.shift();
    const onDone = () => {
      this.#closing?.resolve(undefined);
      this.#aborting?.resolve(undefined);
      [this.state, this.#closing, this.#aborting] = ['closed', undefined, undefined];
      this.lock?.closed.resolve();
    };
    this.#await(promised(this.#steps.close), onDone, (reason) => {
      this.#closing?.reject(reason);
      this.#aborting?.reject(reason);
      this.#closing = this.#aborting = undefined;
    });
  }

  /** @type {(chunk: unknown) => Promise<void>} */
  write(chunk) {
    const size = this.#attempt(() => this.#queue.strategy.size(chunk)) ?? 1;
    if (this.state === 'errored') return Promise.reject(this.reason);
    if (this.isClosing || this.state === 'closed') return refused('Cannot write to a closing writable stream');
    if (this.state === 'erroring') return Promise.reject(this.reason);
    const request = Promise.withResolvers();
    this.#writes.push(request);
    this.#attempt(() => this.#queue.push(chunk, size));
    this.#updateBackpressure();
    this.#advance();
    return request.promise;
  }

  /** @type {<T>(steps: () => T) => T | undefined} */
  #attempt(steps) {
    try {
      return steps();
    } catch (error) {
      this.error(error);
    }
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.isOver || this.isClosing) return refused('Cannot close a closed, closing or errored writable stream');
    const { promise } = (this.#closing = Promise.withResolvers());
    if (this.#isFull && this.state === 'writable') this.lock?.ready.resolve();
    this.#queue.push(CLOSE, 0);
    this.#advance();
    return promise;
  }

  /** @type {(reason: unknown) => Promise<void>} */
  abort(reason) {
    if (!this.isOver) this.aborter.abort(reason);
    if (this.isOver) return Promise.resolve();
    if (this.#aborting) return this.#aborting.promise;
    const { promise } = (this.#aborting = {
      ...Promise.withResolvers(),
      reason,
      wasErroring: this.state === 'erroring',
    });
    this.error(reason);
    return promise;
  }

  /** @param {unknown} reason */
  error(reason) {
    if (this.state !== 'writable') return;
    [this.state, this.reason] = ['erroring', reason];
    this.lock?.ready.reject(reason);
    this.#advance();
  }

  #finishErroring() {
    this.state = 'errored';
    this.#queue.clear();
    for (const write of this.#writes.takeAll()) write.reject(this.reason);
    const request = this.#aborting;
    this.#aborting = undefined;
    /** @type {(settle: ((value: any) => void) | undefined, value?: unknown) => void} */
    const conclude = (settle, value) => {
      settle?.(value);
      this.#closing?.reject(this.reason);
      this.#closing = undefined;
      this.lock?.closed.reject(this.reason);
    };
    if (!request || request.wasErroring) return conclude(request?.reject, this.reason);
    promised(this.#steps.abort, request.reason).then(
      () => conclude(request.resolve),
      (reason) => conclude(request.reject, reason),
    );
  }

  /** Locks the stream for one writer, and returns that writer's promises. */
  acquire() {
    if (this.lock) throw new TypeError('This writable stream is already locked to a writer');
    const { ready, closed } = (this.lock = { ready: new Status(), closed: new Status() });
    if (this.state === 'erroring' || this.state === 'errored') ready.reject(this.reason);
    else if (this.state === 'closed' || this.isClosing || !this.#isFull) ready.resolve();
    if (this.state === 'closed') closed.resolve();
    if (this.state === 'errored') closed.reject(this.reason);
    return this.lock;
  }

  release() {
    const reason = new TypeError('This writable stream writer has been released');
    this.lock?.ready.reject(reason);
    this.lock?.closed.reject(reason);
    this.lock = undefined;
  }
}

module.exports = { Sink };
