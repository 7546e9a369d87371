'use strict';
// Buffer's encodings by name. The conversions are in Rust, except for UTF-16, which must keep lone surrogates.

const text = require('native:text');

/**
 * @typedef {object} Encoding
 * @property {string} name
 * @property {(string: string) => ArrayBuffer} encode
 * @property {(bytes: Uint8Array) => string} decode
 */

/** How many code units go to `String.fromCharCode` at once; a call takes only so many arguments. */
const UNITS_PER_CALL = 8192;

/** @param {string} string */
function encodeUtf16(string) {
  const units = new Uint16Array(string.length);
  for (let i = 0; i < string.length; i++) units[i] = string.charCodeAt(i);
  return units.buffer;
}

/** @param {Uint8Array} bytes */
function decodeUtf16(bytes) {
  const units = new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1);
  let string = '';
  for (let i = 0; i < units.length; i += UNITS_PER_CALL) {
    string += String.fromCharCode(...units.subarray(i, i + UNITS_PER_CALL));
  }
  return string;
}

/** @type {[names: string[], Encoding['encode'], Encoding['decode']][]} */
const TABLE = [
  [['utf8', 'utf-8'], text.encodeUtf8, text.decodeUtf8],
  [['utf16le', 'utf-16le', 'ucs2', 'ucs-2'], encodeUtf16, decodeUtf16],
  [['latin1', 'binary'], text.encodeLatin1, text.decodeLatin1],
  [['ascii'], text.encodeLatin1, (bytes) => text.decodeLatin1(bytes.map((byte) => byte & 0x7f))],
  [['base64'], text.fromBase64, text.toBase64],
  [['base64url'], text.fromBase64, text.toBase64Url],
  [['hex'], text.fromHex, text.toHex],
];

/** @type {Record<string, Encoding>} */
const ENCODINGS = Object.create(null);
for (const [names, encode, decode] of TABLE) {
  for (const alias of names) ENCODINGS[alias] = { name: names[0], encode, decode };
}

/** @type {(name: any) => Encoding | undefined} */
const findEncoding = (name) => ENCODINGS[name] ?? ENCODINGS[String(name).toLowerCase()];

/**
 * Throws if there is no such encoding.
 * @param {any} [name]
 */
function encodingNamed(name = 'utf8') {
  const encoding = findEncoding(name);
  if (!encoding) throw require('../errors.js').ERR_UNKNOWN_ENCODING(name);
  return encoding;
}

module.exports = { encodingNamed, findEncoding };
