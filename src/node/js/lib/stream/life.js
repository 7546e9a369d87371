'use strict';
// A stream's life from `_construct` to `close`. The two sides of a duplex stream share one.

const { nextTick } = require('native:node');
const { adoptMethods, isNode10, streamError } = require('./base.js');

/** @typedef {(error?: any) => void} Callback */

class Life {
  constructed = true;
  destroyed = false;
  closed = false;
  closeEmitted = false;
  /** @type {any} */
  errored = null;
  errorEmitted = false;
  /** @type {Callback | undefined} A `destroy` that waits for `_construct`. */
  #deferredDestroy;

  /**
   * @param {any} stream
   * @param {any} options
   */
  constructor(stream, options) {
    this.stream = stream;
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = isNode10 ? Boolean(options?.autoDestroy) : options?.autoDestroy !== false;
  }

  /**
   * Called once the stream's sides exist.
   * @param {any} options
   */
  begin(options) {
    const { stream } = this;
    adoptMethods(stream, options, ['destroy', 'construct']);
    if (options?.signal) require('./abort.js').addAbortSignal(options.signal, stream);
    if (typeof stream._construct !== 'function') return;
    this.constructed = false;
    nextTick(() => {
      const done = (/** @type {unknown} */ error) => nextTick(() => this.#afterConstruct(error));
      try {
        stream._construct(done);
      } catch (error) {
        done(error);
      }
    });
  }

  /** @param {unknown} error */
  #afterConstruct(error) {
    if (this.constructed) return this.fail(error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    this.constructed = true;
    if (this.destroyed) return this.#deferredDestroy?.(error);
    if (error) return this.fail(error, true);
    this.stream._readableState?.start();
    return this.stream._writableState?.start();
  }

  /** @type {(error: any, callback?: Callback) => void} */
  destroy(error, callback) {
    if (this.destroyed) {
      if (typeof callback === 'function') callback();
      return;
    }
    if (error) this.errored ??= error;
    this.destroyed = true;
    if (this.constructed) this.#release(error, callback);
    else this.#deferredDestroy = (failure) => this.#release(failure || error, callback);
  }

  /** @type {(cause: any, callback?: Callback) => void} */
  #release(cause, callback) {
    let called = false;
    /** @type {Callback} */
    const done = (error) => {
      if (called) return;
      called = true;
      if (error) this.errored ??= error;
      this.closed = true;
      if (typeof callback === 'function') callback(error);
      nextTick(() => {
        if (error) this.#emitError(error);
        this.closeEmitted = true;
        if (this.emitClose) this.stream.emit('close');
      });
    };
    try {
      this.stream._destroy(cause || null, done);
    } catch (error) {
      done(error);
    }
  }

  /**
   * Reports an error: by destroying the stream, or else by the event alone.
   * @param {any} error
   * @param {boolean} [later] wait a tick, because the user's call is still on the stack
   */
  fail(error, later = false) {
    if (isNode10 && !this.autoDestroy) {
      this.stream.emit('error', error);
      return;
    }
    if (this.destroyed) return;
    if (this.autoDestroy) {
      this.stream.destroy(error);
      return;
    }
    this.errored ??= error;
    if (later) nextTick(() => this.#emitError(error));
    else this.#emitError(error);
  }

  /** @param {unknown} error */
  #emitError(error) {
    if (this.errorEmitted) return;
    this.errorEmitted = true;
    this.stream.emit('error', error);
  }

  /** Brings a destroyed stream back, as a socket that connects again needs. */
  revive() {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
    this.stream._readableState?.revive();
    this.stream._writableState?.revive();
  }
}

/** The base of both sides' states. Libraries look for the life's flags there. */
class Side {
  /** @param {Life} life */
  constructor(life) {
    this.life = life;
    this.stream = life.stream;
  }
}
for (const flag of 'constructed destroyed closed closeEmitted errored errorEmitted emitClose autoDestroy'.split(' ')) {
  Object.defineProperty(Side.prototype, flag, {
    get() {
      return this.life[flag];
    },
    set(value) {
      this.life[flag] = value;
    },
  });
}

/** @type {(stream: any) => Life | undefined} */
const lifeOf = (stream) => (stream._readableState ?? stream._writableState)?.life;

/**
 * The members that readable and writable streams have in common.
 * @type {ThisType<any> & Record<string | symbol, any>}
 */
const lifeMembers = {
  /** @type {(error?: unknown, callback?: Callback) => any} */
  destroy(error, callback) {
    this._writableState?.beforeDestroy();
    lifeOf(this)?.destroy(error, callback);
    return this;
  },
  /** @type {(error: unknown, callback: Callback) => void} */
  _destroy(error, callback) {
    callback(error);
  },
  _undestroy() {
    lifeOf(this)?.revive();
  },
  get destroyed() {
    return lifeOf(this)?.destroyed ?? false;
  },
  set destroyed(value) {
    const life = lifeOf(this);
    if (life) life.destroyed = value;
  },
  get closed() {
    return lifeOf(this)?.closed ?? false;
  },
  get errored() {
    return lifeOf(this)?.errored ?? null;
  },
  /** @param {unknown} error */
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },
  async [Symbol.asyncDispose]() {
    await require('./abort.js').dispose(this);
  },
};

/**
 * Adds those members to a class's own.
 * @param {ThisType<any> & Record<string | symbol, any>} members
 */
const withLife = (members) => Object.defineProperties(members, Object.getOwnPropertyDescriptors(lifeMembers));

module.exports = { Life, Side, withLife };
