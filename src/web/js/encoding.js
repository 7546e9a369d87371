'use strict';
// `TextEncoder`, `TextDecoder`, `atob` and `btoa`.

const { isNode } = require('native:host');
const { classOf } = require('native:inspect');
const text = require('native:text');
const { refusal } = require('./refusal.js');
const { defineInterface, domError, requireArguments, toDictionary } = require('./webidl.js');

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return new Uint8Array(text.encodeUtf8(input));
  }

  /** @type {(source: string, destination: Uint8Array) => { read: number, written: number }} */
  encodeInto(source, destination) {
    const bytes = new Uint8Array(text.encodeUtf8(source));
    const fitting = bytes.subarray(0, wholeUtf8(bytes, destination.length));
    destination.set(fitting);
    return { read: text.decodeUtf8(fitting).length, written: fitting.length };
  }
}

/**
 * How many of `bytes` fit in `room` without cutting a character.
 * @type {(bytes: Uint8Array, room: number) => number}
 */
function wholeUtf8(bytes, room) {
  while (room > 0 && (bytes[room] & 0xc0) === 0x80) room--;
  return Math.min(room, bytes.length);
}

const DECODE = "execute 'decode' on 'TextDecoder'";

/** @param {any} input */
function bytesOf(input) {
  const buffer = ArrayBuffer.isView(input) ? input.buffer : input;
  if (classOf(buffer) === 'ArrayBuffer' && /** @type {ArrayBuffer} */ (buffer).detached) return new Uint8Array();
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input === undefined || classOf(input)?.endsWith('ArrayBuffer')) return new Uint8Array(input);
  const message = 'The "input" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
  throw refusal(TypeError, DECODE, "parameter 1 is not of type 'ArrayBuffer'.", 'ERR_INVALID_ARG_TYPE', message);
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #decode;

  /**
   * @param {string} [label]
   * @param {object} [options]
   */
  constructor(label = 'utf-8', options = undefined) {
    const encoding = text.encodingForLabel(label);
    if (encoding === undefined) {
      const reason = `The encoding label provided ('${label}') is invalid.`;
      const message = `The "${label}" encoding is not supported`;
      throw refusal(RangeError, "construct 'TextDecoder'", reason, 'ERR_ENCODING_NOT_SUPPORTED', message);
    }
    const { fatal, ignoreBOM } = toDictionary(options, 'TextDecoderOptions');
    this.#encoding = encoding;
    this.#fatal = Boolean(fatal);
    this.#ignoreBOM = Boolean(ignoreBOM);
    this.#decode = text.streamingDecoder(encoding, this.#fatal, this.#ignoreBOM);
  }

  get encoding() {
    return this.#encoding;
  }

  get fatal() {
    return this.#fatal;
  }

  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  /** @type {(input?: unknown, options?: object) => string} */
  decode(input = undefined, options = undefined) {
    const piece = this.#decode(bytesOf(input), !toDictionary(options, 'TextDecodeOptions').stream);
    if (piece !== undefined) return piece;
    const message = `The encoded data was not valid for encoding ${this.#encoding}`;
    throw refusal(TypeError, DECODE, 'The encoded data was not valid.', 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder);

/** @type {(name: string, reason: string, nodeMessage?: string) => Error} */
function invalidCharacter(name, reason, nodeMessage = reason) {
  return domError('InvalidCharacterError', isNode ? nodeMessage : `Failed to execute '${name}' on 'Window': ${reason}`);
}

/** @param {unknown} data */
function btoa(data) {
  requireArguments(arguments.length, 1, "execute 'btoa' on 'Window'");
  const binary = `${data}`;
  if (/[\u0100-\uffff]/.test(binary)) {
    const reason = 'The string to be encoded contains characters outside of the Latin1 range.';
    throw invalidCharacter('btoa', reason, 'Invalid character');
  }
  return text.toBase64(new Uint8Array(text.encodeLatin1(binary)));
}

/** @param {unknown} data */
function atob(data) {
  requireArguments(arguments.length, 1, "execute 'atob' on 'Window'");
  const padded = `${data}`.replace(/[\t\n\f\r ]/g, '');
  const digits = padded.length % 4 === 0 ? padded.replace(/==?$/, '') : padded;
  const reason = 'The string to be decoded is not correctly encoded.';
  if (/[^A-Za-z0-9+/]/.test(digits)) throw invalidCharacter('atob', reason, 'Invalid character');
  if (digits.length % 4 === 1) throw invalidCharacter('atob', reason);
  return text.decodeLatin1(new Uint8Array(text.fromBase64(digits)));
}

module.exports = { TextDecoder, TextEncoder, atob, btoa, wholeUtf8 };
