'use strict';
// A test or a suite: its hooks, its children, and how it comes to an end.

const { isCompared } = require('native:engine');
const { clearTimeout, setTimeout } = require('native:node');
const { AsyncLocalStorage } = require('../lib/async_hooks.js');
const { startStopwatch } = require('./report.js');

/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookKind */
/** @typedef {{ error?: unknown, isCancelled?: boolean, isInherited?: boolean }} Failure */

/** The test whose code is running, or scheduled the callback that is. */
const owner = new AsyncLocalStorage();

/**
 * Calls a test's or a hook's function, which may return a promise or take a callback.
 * @param {Function} body
 * @param {object} context
 */
function callBody(body, context) {
  if (body.length < 2) return body.call(context, context);
  return new Promise((resolve, reject) => {
    const result = body.call(context, context, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(0)));
    if (typeof result?.then === 'function') reject('passed a callback but also returned a Promise');
  });
}

class Test {
  /** @type {Test[]} */
  children = [];
  /** @type {Record<HookKind, Function[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {string[]} */
  notes = [];
  /** @type {Failure | undefined} */
  failure;
  /** @type {object} */
  context = {};
  /** @type {((child: Test) => void) | undefined} */
  onChildOver;
  /** @type {number | undefined} */
  duration = isCompared ? undefined : 0;
  isOver = false;
  /** It was left out for a sibling's `only`, and is not reported. */
  isOmitted = false;
  /** It is marked `only`, or is a suite with such a test. */
  #isChosen = false;
  #hasChosenChild = false;
  /** Fulfilled when the test is over. */
  ending = Promise.withResolvers();
  /** Fulfilled when it is stopped from outside. */
  #stopped = Promise.withResolvers();
  #controller = new (require('../../../web/js/abort.js').AbortController)();
  /** How many children have begun, and how many of those are not over. */
  #begun = 0;
  #running = 0;
  /** @type {Promise<void> | undefined} */
  #prepared;
  #isOpen = false;
  /** @type {number} */
  #concurrency = 1;

  /**
   * @param {Test | undefined} parent
   * @param {string} name
   * @param {Record<string, any>} options
   * @param {Function} body
   */
  constructor(parent, name, options, body, isSuite = false) {
    this.parent = parent;
    this.name = name;
    this.body = body;
    this.isSuite = isSuite;
    this.skip = options.skip;
    if (options.only) this.#choose();
    /** @type {unknown} */
    this.todo = options.todo ?? parent?.todo;
    /** @type {number} */
    this.timeout = options.timeout ?? Infinity;
    const { concurrency = parent ? parent.#concurrency : 1 } = options;
    this.#concurrency = concurrency === true ? Infinity : concurrency || 1;
    options.signal?.addEventListener('abort', () => this.stop(options.signal.reason, true));
  }

  #choose() {
    this.#isChosen = true;
    if (!this.parent) return;
    this.parent.#hasChosenChild = true;
    if (this.parent.isSuite) this.parent.#choose();
  }

  get signal() {
    return this.#controller.signal;
  }

  get hasFailed() {
    return this.failure !== undefined && !this.todo && !this.isOmitted;
  }

  /** @param {Test} child */
  add(child) {
    this.children.push(child);
    if (this.isOver) child.stop('test could not be started because its parent finished', false);
    this.#startChildren();
  }

  /** Lets the children run. */
  open() {
    this.#isOpen = true;
    this.#startChildren();
  }

  #startChildren() {
    while (this.#isOpen && this.#running < this.#concurrency && this.#begun < this.children.length) {
      const child = this.children[this.#begun++];
      if (this.#hasChosenChild && !child.#isChosen) {
        child.isOmitted = child.isOver = true;
        child.ending.resolve(undefined);
        continue;
      }
      this.#running++;
      owner.run(child, async () => {
        await child.run();
        this.#running--;
        this.onChildOver?.(child);
        child.ending.resolve(undefined);
        this.#startChildren();
      });
    }
  }

  /**
   * Fails the test without waiting for its code.
   * @type {(error: unknown, isCancelled: boolean) => void}
   */
  stop(error, isCancelled) {
    if (this.isOver) return;
    this.failure ??= { error, isCancelled };
    this.#stopped.resolve(undefined);
  }

  /**
   * Waits for a step, unless the test is stopped meanwhile. What it throws fails the test.
   * @param {() => unknown} step
   */
  async attempt(step) {
    try {
      await Promise.race([step(), this.#stopped.promise]);
    } catch (error) {
      this.failure ??= { error };
    }
  }

  /** @type {(kind: HookKind, context?: object) => Promise<void>} */
  async runHooks(kind, context = this.context) {
    if (kind === 'beforeEach') await this.parent?.runHooks(kind, context);
    for (const hook of this.hooks[kind]) await callBody(hook, context);
    if (kind === 'afterEach') await this.parent?.runHooks(kind, context);
  }

  /** The `before` hooks run once, ahead of the first child. */
  prepare() {
    return (this.#prepared ??= this.runHooks('before'));
  }

  async run() {
    const elapsed = startStopwatch();
    const timer = Number.isFinite(this.timeout)
      ? setTimeout(() => this.stop(`test timed out after ${this.timeout}ms`, true), this.timeout)
      : undefined;
    const runs = !this.skip && !this.failure;
    if (runs) await this.attempt(() => this.#runBody());
    clearTimeout(timer);
    await this.close();
    if (runs && !this.isSuite) await this.attempt(() => this.parent?.runHooks('afterEach', this.context));
    if (runs) await this.attempt(() => this.runHooks('after'));
    this.isOver = true;
    this.#controller.abort();
    this.duration = elapsed();
  }

  async #runBody() {
    await this.parent?.prepare();
    if (!this.isSuite) await this.parent?.runHooks('beforeEach', this.context);
    if (!this.isSuite) this.open();
    await callBody(this.body, this.context);
    if (!this.isSuite) return;
    await this.prepare();
    this.open();
    for (const child of this.children) await child.ending.promise;
  }

  /** Cancels the children that are left, and takes on their failures. */
  async close() {
    this.#stopped = Promise.withResolvers();
    for (const child of this.children) child.stop('test did not finish before its parent and was cancelled', true);
    this.open();
    for (const child of this.children) await child.ending.promise;
    if (this.children.some((child) => child.hasFailed)) this.failure ??= { isInherited: true };
  }
}

module.exports = { Test, owner };
