'use strict';
// `stream.Writable`: the public face of a `WritableState`.

const { encodingNamed } = require('../buffer/encodings.js');
const { Stream, adoptMethods, extend, isNode10, streamError } = require('./base.js');
const { Life, withLife } = require('./life.js');
const { WritableState } = require('./writable-state.js');

/** @type {(stream: any, life: InstanceType<typeof Life>, options: any, isDuplex: boolean) => void} */
function addWritableSide(stream, life, options, isDuplex) {
  stream._writableState = new WritableState(life, options, isDuplex);
  adoptMethods(stream, options, ['write', 'writev', 'final']);
}

/** @type {any} */
const Writable = /** @this {any} */ function (/** @type {any} */ options) {
  if (!(this instanceof Writable)) return new Writable(options);
  const life = new Life(this, options);
  Stream.call(this, options);
  addWritableSide(this, life, options, false);
  life.begin(options);
  return this;
};

extend(
  Writable,
  Stream,
  withLife({
    /** @type {(chunk: unknown, encoding: string, callback: Function) => void} */
    _write(chunk, encoding, callback) {
      if (!this._writev) throw require('../errors.js').ERR_METHOD_NOT_IMPLEMENTED('_write()');
      this._writev([{ chunk, encoding }], callback);
    },
    _writev: null,
    /** @type {(chunk: unknown, encoding?: any, callback?: unknown) => boolean} */
    write(chunk, encoding, callback) {
      if (typeof encoding === 'function') return this._writableState.write(chunk, null, encoding) === true;
      return this._writableState.write(chunk, encoding, typeof callback === 'function' ? callback : undefined) === true;
    },
    /** @param {any[]} args a last chunk, its encoding and a callback, each optional */
    end(...args) {
      const at = args.findIndex((arg) => typeof arg === 'function');
      const [chunk, encoding] = at < 0 ? args : args.with(at, null);
      const result = chunk == null || (isNode10 ? this : this._writableState).write(chunk, encoding);
      this._writableState.end(result instanceof Error ? result : undefined, args[at]);
      return this;
    },
    cork() {
      this._writableState.corked++;
    },
    uncork() {
      this._writableState.uncork();
    },
    /** @param {string} encoding */
    setDefaultEncoding(encoding) {
      encodingNamed(encoding);
      this._writableState.defaultEncoding = encoding.toLowerCase();
      return this;
    },
    pipe() {
      this._writableState.life.fail(streamError('ERR_STREAM_CANNOT_PIPE'));
    },

    get writable() {
      const state = this._writableState;
      return !!state && state.writable !== false && !state.ending && !state.life.destroyed && !state.life.errored;
    },
    set writable(value) {
      if (this._writableState) this._writableState.writable = Boolean(value);
    },
    get writableAborted() {
      const state = this._writableState;
      return state.writable !== false && Boolean(state.destroyed || state.errored) && !state.finished;
    },
    get writableBuffer() {
      return this._writableState?.getBuffer();
    },
    get writableCorked() {
      return this._writableState?.corked ?? 0;
    },
    get writableEnded() {
      return this._writableState?.ending ?? false;
    },
    get writableFinished() {
      return this._writableState?.finished ?? false;
    },
    get writableHighWaterMark() {
      return this._writableState?.highWaterMark;
    },
    get writableLength() {
      return this._writableState?.length;
    },
    get writableNeedDrain() {
      const state = this._writableState;
      return !!state && state.needDrain && !state.ending && !state.life.destroyed;
    },
    get writableObjectMode() {
      return this._writableState?.objectMode ?? false;
    },
  }),
);
Writable.WritableState = WritableState;

// A duplex stream inherits from Readable, and counts as a Writable too.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {any} value */
  value(value) {
    const isDescendant = Function.prototype[Symbol.hasInstance].call(this, value);
    return isDescendant || (this === Writable && value?._writableState instanceof WritableState);
  },
});

module.exports = { Writable, addWritableSide };
