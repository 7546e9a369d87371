'use strict';
// `TextEncoder`, `TextDecoder`, `atob` and `btoa`.

const { classOf } = require('native:inspect');
const text = require('native:text');
const { defineInterface, requireArguments, toDictionary } = require('./webidl.js');

const errors = () => require('host:errors');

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

/** @param {any} input */
function bytesOf(input) {
  const buffer = ArrayBuffer.isView(input) ? input.buffer : input;
  if (classOf(buffer) === 'ArrayBuffer' && /** @type {ArrayBuffer} */ (buffer).detached) return new Uint8Array();
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input === undefined || classOf(input)?.endsWith('ArrayBuffer')) return new Uint8Array(input);
  throw errors().notBytesToDecode();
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
    if (encoding === undefined) throw errors().unknownEncoding(label);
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
    throw errors().undecodable(this.#encoding);
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder);

/** @param {unknown} data */
function btoa(data) {
  requireArguments(arguments.length, 1, "execute 'btoa' on 'Window'");
  const binary = `${data}`;
  if (/[\u0100-\uffff]/.test(binary)) throw errors().notLatin1();
  return text.toBase64(new Uint8Array(text.encodeLatin1(binary)));
}

/** @param {unknown} data */
function atob(data) {
  requireArguments(arguments.length, 1, "execute 'atob' on 'Window'");
  const padded = `${data}`.replace(/[\t\n\f\r ]/g, '');
  const digits = padded.length % 4 === 0 ? padded.replace(/==?$/, '') : padded;
  if (/[^A-Za-z0-9+/]/.test(digits)) throw errors().notBase64('character');
  if (digits.length % 4 === 1) throw errors().notBase64('length');
  return text.decodeLatin1(new Uint8Array(text.fromBase64(digits)));
}

module.exports = { TextDecoder, TextEncoder, atob, btoa, wholeUtf8 };
