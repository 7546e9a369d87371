'use strict';

const { Stream, extend } = require('./base.js');
const { Life } = require('./life.js');
const { Readable, addReadableSide } = require('./readable.js');
const { Writable, addWritableSide } = require('./writable.js');

/** @type {any} */
const Duplex = /** @this {any} */ function (/** @type {any} */ options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  const life = new Life(this, options);
  Stream.call(this, options);
  addReadableSide(this, life, options, true);
  addWritableSide(this, life, options, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) {
    Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  }
  if (options?.writable === false) {
    Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
  }
  life.begin(options);
  return this;
};

extend(Duplex, Readable, {});
for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (!(name in Readable.prototype)) Object.defineProperty(Duplex.prototype, name, descriptor);
}

module.exports = { Duplex };
