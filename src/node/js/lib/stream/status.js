'use strict';
// What can be told of a stream from outside. It may be one of ours, a library's own, or an old-style emitter.

const { ERR_INVALID_ARG_TYPE } = require('../errors.js');

/** @type {(value: any, method: string) => boolean} */
const isEmitterWith = (value, method) => typeof value?.[method] === 'function' && typeof value.on === 'function';

/**
 * Writable streams inherit a `pipe` too, so it takes their states to tell.
 * @type {(value: any) => boolean}
 */
const canRead = (value) =>
  isEmitterWith(value, 'pipe') &&
  (!value._writableState || (!!value._readableState && value._readableState.readable !== false));

/** @type {(value: any) => boolean} */
const canWrite = (value) =>
  isEmitterWith(value, 'write') && !(value._readableState && value._writableState?.writable === false);

/** @type {(value: any) => boolean} */
const isStream = (value) => !!(value?._readableState || value?._writableState) || canRead(value) || canWrite(value);

/** @type {(stream: any) => boolean} */
const isReadable = (stream) => canRead(stream) && !!stream.readable && !stream.destroyed;

/** @type {(stream: any) => boolean} */
const isWritable = (stream) => canWrite(stream) && !!stream.writable && !stream.destroyed;

/** @param {unknown} stream */
function validateStream(stream) {
  if (!isStream(stream)) throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
}

module.exports = { canRead, canWrite, isReadable, isStream, isWritable, validateStream };
