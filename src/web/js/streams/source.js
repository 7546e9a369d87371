'use strict';

// The state of a readable stream and of its controller: https://streams.spec.whatwg.org/#rs-all-abstract-ops.

const { Fifo } = require('../fifo.js');
const { ChunkQueue, Status, promised } = require('./parts.js');

/** @typedef {{ chunk(value: any): void, close(): void, error(reason: unknown): void }} ReadRequest */
/** @typedef {{ start?(): unknown, pull?(): unknown, cancel?(reason: unknown): unknown }} SourceSteps */

class Source {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  reason;
  /** @type {InstanceType<typeof Status> | undefined} The reader's `closed`, while there is a reader. */
  lock;
  isDisturbed = false;
  #requests = new Fifo();
  #queue;
  /** @type {SourceSteps} */
  #steps = {};
  #isStarted = false;
  #isClosing = false;
  #isPulling = false;
  #pullsAgain = false;

  /** @param {import('./parts.js').Strategy} strategy */
  constructor(strategy) {
    this.#queue = new ChunkQueue(strategy);
  }

  /** @param {SourceSteps} steps */
  start(steps) {
    this.#steps = steps;
    Promise.resolve(steps.start?.()).then(
      () => {
        this.#isStarted = true;
        this.#pullIfNeeded();
      },
      (reason) => this.error(reason),
    );
    return this;
  }

  get desiredSize() {
    if (this.state === 'readable') return this.#queue.desiredSize;
    return this.state === 'closed' ? 0 : null;
  }

  get takesChunks() {
    return this.state === 'readable' && !this.#isClosing;
  }

  get wantsChunks() {
    return this.takesChunks && this.#isStarted && (this.#requests.length > 0 || this.#queue.desiredSize > 0);
  }

  #pullIfNeeded() {
    if (!this.wantsChunks) return;
    this.#pullsAgain = this.#isPulling;
    if (this.#isPulling) return;
    this.#isPulling = true;
    promised(this.#steps.pull).then(
      () => {
        this.#isPulling = false;
        if (this.#pullsAgain) this.#pullIfNeeded();
      },
      (reason) => this.error(reason),
    );
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.takesChunks) return;
    try {
      if (this.#requests.length > 0) this.#requests.shift().chunk(chunk);
      else this.#queue.push(chunk, this.#queue.strategy.size(chunk));
    } catch (error) {
      this.error(error);
      throw error;
    }
    this.#pullIfNeeded();
  }

  /** Ends the stream once its chunks have been read. */
  close() {
    if (!this.takesChunks) return;
    this.#isClosing = true;
    if (this.#queue.isEmpty) this.#end();
  }

  #end() {
    this.state = 'closed';
    this.lock?.resolve();
    for (const request of this.#requests.takeAll()) request.close();
  }

  /** @param {unknown} reason */
  error(reason) {
    if (this.state !== 'readable') return;
    this.#queue.clear();
    [this.state, this.reason] = ['errored', reason];
    this.#failReader(reason);
  }

  /** @param {unknown} reason */
  #failReader(reason) {
    this.lock?.reject(reason);
    for (const request of this.#requests.takeAll()) request.error(reason);
  }

  /** @type {(reason: unknown) => Promise<void>} */
  cancel(reason) {
    this.isDisturbed = true;
    if (this.state !== 'readable') return this.state === 'closed' ? Promise.resolve() : Promise.reject(this.reason);
    this.#end();
    this.#queue.clear();
    return promised(this.#steps.cancel, reason).then(() => {});
  }

  /** @param {ReadRequest} request */
  read(request) {
    this.isDisturbed = true;
    if (this.state === 'closed') return request.close();
    if (this.state === 'errored') return request.error(this.reason);
    if (this.#queue.isEmpty) {
      this.#requests.push(request);
      return this.#pullIfNeeded();
    }
    const chunk = this.#queue.shift();
    if (this.#isClosing && this.#queue.isEmpty) this.#end();
    else this.#pullIfNeeded();
    request.chunk(chunk);
  }

  /** Locks the stream for one reader, and returns that reader's `closed`. */
  acquire() {
    if (this.lock) throw new TypeError('This readable stream is already locked to a reader');
    const lock = (this.lock = new Status());
    if (this.state === 'closed') lock.resolve();
    if (this.state === 'errored') lock.reject(this.reason);
    return lock;
  }

  release() {
    this.#failReader(new TypeError('This readable stream reader has been released'));
    this.lock = undefined;
  }
}

module.exports = { Source };
