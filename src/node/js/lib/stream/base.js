'use strict';
// What every stream class is built from.

const { version } = require('native:node');
const EventEmitter = require('../events.js');

const isNode10 = version === 10;
const defaultHighWaterMarks = { bytes: isNode10 ? 16 * 1024 : 64 * 1024, objects: 16 };

/**
 * Completes a constructor function. Streams are not classes, because older code inherits with `Readable.call(this)`.
 * @param {Function} type
 * @param {Function} parent
 * @param {ThisType<any> & Record<string | symbol, any>} members
 * @returns {any}
 */
function extend(type, parent, members) {
  Object.setPrototypeOf(type, parent);
  Object.setPrototypeOf(type.prototype, parent.prototype);
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(members, key));
    Object.defineProperty(type.prototype, key, { ...descriptor, enumerable: !descriptor.get });
  }
  return type;
}

const Stream = extend(
  /** @this {any} */
  function Stream(/** @type {object} */ options) {
    EventEmitter.call(this, options);
  },
  EventEmitter,
  {
    /** @type {(destination: any, options?: object) => any} */
    pipe(destination, options) {
      return require('./pipe.js').pipeOldStyle(this, destination, options);
    },
  },
);

/**
 * Makes each of the options called `names` the stream's own `_name` method.
 * @type {(stream: any, options: any, names: string[]) => void}
 */
function adoptMethods(stream, options, names) {
  for (const name of names) if (typeof options?.[name] === 'function') stream[`_${name}`] = options[name];
}

/** @type {(objectMode: boolean) => number} */
const getDefaultHighWaterMark = (objectMode) => defaultHighWaterMarks[objectMode ? 'objects' : 'bytes'];

/** @type {(objectMode: boolean, value: number) => void} */
function setDefaultHighWaterMark(objectMode, value) {
  require('../validators.js').validateInteger(value, 'value', 0);
  defaultHighWaterMarks[objectMode ? 'objects' : 'bytes'] = value;
}

/**
 * The options that hold for one side of a stream. A duplex stream may set each side apart.
 * @param {any} options
 * @param {'readable' | 'writable'} [side] given for a duplex stream
 */
function sideOptions(options, side) {
  const objectMode = Boolean(options?.objectMode || (side && options?.[`${side}ObjectMode`]));
  const key = side && options?.highWaterMark == null ? `${side}HighWaterMark` : 'highWaterMark';
  const highWaterMark = options?.[key] ?? getDefaultHighWaterMark(objectMode);
  if (!Number.isInteger(highWaterMark) || highWaterMark < 0) {
    throw require('../errors.js').ERR_INVALID_ARG_VALUE(`options.${key}`, highWaterMark);
  }
  const defaultEncoding = options?.defaultEncoding ?? 'utf8';
  if (defaultEncoding !== 'utf8') require('../buffer/encodings.js').encodingNamed(defaultEncoding);
  return { objectMode, highWaterMark, defaultEncoding };
}

/** @type {Record<string, [new (message: string) => Error, string]>} */
const ERRORS = {
  ERR_MULTIPLE_CALLBACK: [Error, 'Callback called multiple times'],
  ERR_STREAM_ALREADY_FINISHED: [Error, 'Cannot call % after a stream was finished'],
  ERR_STREAM_CANNOT_PIPE: [Error, 'Cannot pipe, not readable'],
  ERR_STREAM_DESTROYED: [Error, 'Cannot call % after a stream was destroyed'],
  ERR_STREAM_NULL_VALUES: [TypeError, 'May not write null values to stream'],
  ERR_STREAM_PREMATURE_CLOSE: [Error, 'Premature close'],
  ERR_STREAM_PUSH_AFTER_EOF: [Error, 'stream.push() after EOF'],
  ERR_STREAM_UNABLE_TO_PIPE: [Error, 'Cannot pipe to a closed or destroyed stream'],
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: [Error, 'stream.unshift() after end event'],
  ERR_STREAM_WRITE_AFTER_END: [Error, 'write after end'],
};

/** @type {(code: string, method?: string) => Error} */
function streamError(code, method = '') {
  const [Base, message] = ERRORS[code];
  return require('../errors.js').coded(Base, code, message.replace('%', method));
}

/** @type {(chunk: unknown) => Error} */
const notAChunk = (chunk) =>
  require('../errors.js').ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'TypedArray', 'DataView'], chunk);

module.exports = {
  Stream,
  adoptMethods,
  extend,
  getDefaultHighWaterMark,
  isNode10,
  notAChunk,
  setDefaultHighWaterMark,
  sideOptions,
  streamError,
};
