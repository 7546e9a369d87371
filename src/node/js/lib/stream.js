'use strict';
// Node's `stream`. The parts are in stream/.

const { refuse } = require('./errors.js');
const { Stream, getDefaultHighWaterMark, setDefaultHighWaterMark } = require('./stream/base.js');
const { Duplex } = require('./stream/duplex.js');
const { addAbortSignal, destroy } = require('./stream/abort.js');
const { finished } = require('./stream/finished.js');
const { isReadable, isWritable } = require('./stream/status.js');
const { pipeline } = require('./stream/pipeline.js');
const promises = require('./stream/promises.js');
const { Readable } = require('./stream/readable.js');
const { PassThrough, Transform } = require('./stream/transform.js');
const { Writable } = require('./stream/writable.js');

const promisified = Symbol.for('nodejs.util.promisify.custom');
Object.defineProperty(pipeline, promisified, { value: promises.pipeline });
Object.defineProperty(finished, promisified, { value: promises.finished });

refuse(Stream, 'stream', ['compose', 'duplexPair']);
refuse(Duplex, 'Duplex', ['from']);
for (const type of [Readable, Writable, Duplex]) refuse(type, type.name, ['fromWeb', 'toWeb']);
refuse(
  Readable.prototype,
  'readable',
  'compose drop every filter find flatMap forEach map reduce some take'.split(' '),
);

module.exports = Object.assign(Stream, {
  Duplex,
  PassThrough,
  Readable,
  Stream,
  Transform,
  Writable,
  addAbortSignal,
  destroy,
  finished,
  getDefaultHighWaterMark,
  /** @type {(stream: any) => boolean} */
  isDestroyed: (stream) => Boolean(stream?.destroyed),
  /** @type {(stream: any) => boolean} */
  isDisturbed: (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted),
  /** @type {(stream: any) => boolean} */
  isErrored: (stream) => Boolean(stream?.errored),
  isReadable,
  isWritable,
  pipeline,
  promises,
  setDefaultHighWaterMark,
});
