'use strict';
// Node's `buffer`. The parts are in buffer/.

const { isUtf8 } = require('native:text');
const { Buffer, MAX_LENGTH, asBuffer } = require('./buffer/class.js');
const { limits } = require('./buffer/methods.js');
const { refuse } = require('./errors.js');

/** The engine's longest string. */
const MAX_STRING_LENGTH = 2 ** 30 - 1;

/** @type {(input: any) => Uint8Array} */
const bytesOf = (input) => (ArrayBuffer.isView(input) ? asBuffer(input) : Buffer.from(input));

const buffer = {
  Buffer,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  /** @type {(input: unknown) => boolean} */
  isAscii: (input) => bytesOf(input).every((byte) => byte < 0x80),
  /** @type {(input: unknown) => boolean} */
  isUtf8: (input) => isUtf8(bytesOf(input)),
  get atob() {
    return require('../../../web/js/encoding.js').atob;
  },
  get btoa() {
    return require('../../../web/js/encoding.js').btoa;
  },
  get INSPECT_MAX_BYTES() {
    return limits.INSPECT_MAX_BYTES;
  },
  set INSPECT_MAX_BYTES(count) {
    limits.INSPECT_MAX_BYTES = count;
  },
};
refuse(buffer, 'buffer', ['Blob', 'File', 'resolveObjectURL', 'transcode']);

module.exports = buffer;
