'use strict';
// `stream.Readable`: the public face of a `ReadableState`.

const { Stream, adoptMethods, extend } = require('./base.js');
const { Life, withLife } = require('./life.js');
const { ReadableState } = require('./readable-state.js');

const errors = () => require('../errors.js');

/** @type {(stream: any, life: InstanceType<typeof Life>, options: any, isDuplex: boolean) => void} */
function addReadableSide(stream, life, options, isDuplex) {
  stream._readableState = new ReadableState(life, options, isDuplex);
  adoptMethods(stream, options, ['read']);
}

/** @type {any} */
const Readable = /** @this {any} */ function (/** @type {any} */ options) {
  if (!(this instanceof Readable)) return new Readable(options);
  const life = new Life(this, options);
  Stream.call(this, options);
  addReadableSide(this, life, options, false);
  life.begin(options);
  return this;
};

extend(
  Readable,
  Stream,
  withLife({
    _read() {
      throw errors().ERR_METHOD_NOT_IMPLEMENTED('_read()');
    },
    /** @type {(chunk: unknown, encoding?: string) => boolean} */
    push(chunk, encoding) {
      return this._readableState.source.push(chunk, encoding);
    },
    /** @type {(chunk: unknown, encoding?: string) => boolean} */
    unshift(chunk, encoding) {
      return this._readableState.source.unshift(chunk, encoding);
    },
    /** @param {any} [size] */
    read(size) {
      return this._readableState.read(size === undefined ? NaN : Number.isInteger(size) ? size : parseInt(size, 10));
    },
    /** @param {string} encoding */
    setEncoding(encoding) {
      this._readableState.backlog.decodeAs(encoding);
      return this;
    },
    pause() {
      this._readableState.flow.obey('pause');
      return this;
    },
    resume() {
      this._readableState.flow.obey('resume');
      return this;
    },
    isPaused() {
      return this._readableState.paused === true || this._readableState.flowing === false;
    },
    /** @type {(destination: any, options?: object) => any} */
    pipe(destination, options) {
      return require('./pipe.js').pipe(this, destination, options);
    },
    /** @param {any} [destination] */
    unpipe(destination) {
      require('./pipe.js').unpipe(this, destination);
      return this;
    },
    /** @param {any} source */
    wrap(source) {
      require('./pipe.js').wrap(this, source);
      return this;
    },

    /** @type {(event: unknown, listener: Function) => any} */
    on(event, listener) {
      Stream.prototype.on.call(this, event, listener);
      this._readableState.listenerAdded(event);
      return this;
    },
    /** @type {(event: unknown, listener: Function) => any} */
    removeListener(event, listener) {
      Stream.prototype.removeListener.call(this, event, listener);
      if (event === 'readable') this._readableState.readableListenerRemoved();
      return this;
    },
    /** @param {unknown[]} args */
    removeAllListeners(...args) {
      Stream.prototype.removeAllListeners.apply(this, args);
      if (args[0] === 'readable' || args[0] === undefined) this._readableState.readableListenerRemoved();
      return this;
    },

    [Symbol.asyncIterator]() {
      return new (require('./iterate.js').Chunks)(this);
    },
    /** @param {object} [options] */
    iterator(options) {
      return new (require('./iterate.js').Chunks)(this, options);
    },
    /** @param {{ signal?: any }} [options] */
    async toArray(options) {
      const chunks = [];
      for await (const chunk of this) {
        if (options?.signal?.aborted) throw require('../events-helpers.js').abortError(options.signal);
        chunks.push(chunk);
      }
      return chunks;
    },

    get readable() {
      const state = this._readableState;
      return !!state && state.readable !== false && !state.destroyed && !state.errorEmitted && !state.endEmitted;
    },
    set readable(value) {
      if (this._readableState) this._readableState.readable = Boolean(value);
    },
    get readableAborted() {
      const state = this._readableState;
      return state.readable !== false && Boolean(state.destroyed || state.errored) && !state.endEmitted;
    },
    get readableBuffer() {
      return this._readableState?.buffer.toArray();
    },
    get readableDidRead() {
      return this._readableState.dataEmitted;
    },
    get readableEncoding() {
      return this._readableState?.encoding ?? null;
    },
    get readableEnded() {
      return this._readableState?.endEmitted ?? false;
    },
    get readableFlowing() {
      return this._readableState.flowing;
    },
    set readableFlowing(value) {
      this._readableState.flowing = value;
    },
    get readableHighWaterMark() {
      return this._readableState.highWaterMark;
    },
    get readableLength() {
      return this._readableState.length;
    },
    get readableObjectMode() {
      return this._readableState?.objectMode ?? false;
    },
  }),
);
Readable.prototype.addListener = Readable.prototype.on;
Readable.prototype.off = Readable.prototype.removeListener;
Readable.ReadableState = ReadableState;
/** @type {(iterable: unknown, options?: object) => any} */
Readable.from = (iterable, options) => require('./iterate.js').streamOf(iterable, options);

module.exports = { Readable, addReadableSide };
