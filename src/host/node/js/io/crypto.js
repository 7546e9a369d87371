'use strict';
// `crypto`: hashes, PBKDF2 and random values.

const native = require('native:hashes');
const { nextTick } = require('native:node');
const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE, coded, refuse } = require('../lib/errors.js');
const { validateFunction, validateInteger, validateNumber, validateString } = require('../lib/validators.js');
const { buffers, bytesOf, encoded, toData } = require('./bytes.js');

/** @import { Done } from 'native:fs' */

const MOST_INT32 = 2 ** 31 - 1;
const WIDEST_RANGE = 2 ** 48 - 1;

/** @type {(value: unknown, name: string) => string | Uint8Array} */
function toSecret(value, name) {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return toData(value, undefined, name);
  throw ERR_INVALID_ARG_TYPE(name, ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** @type {(algorithm: any, name: string) => string} */
function toAlgorithm(algorithm, name) {
  validateString(algorithm, name);
  const known = algorithm.toLowerCase().replace(/^(rsa-)?sha-?/, 'sha');
  if (native.algorithms.includes(known)) return known;
  const message = `Invalid digest: ${algorithm} (renderloop has ${native.algorithms.join(', ')})`;
  throw coded(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', message);
}

class Hash {
  /** @type {import('native:hashes').Digest | undefined} */
  #digest;

  /** @param {import('native:hashes').Digest} digest */
  constructor(digest) {
    this.#digest = digest;
  }

  #unfinished() {
    if (!this.#digest) throw coded(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
    return this.#digest;
  }

  /** @type {(data: unknown, encoding?: string) => this} */
  update(data, encoding) {
    this.#unfinished().update(toData(data, encoding, 'data'));
    return this;
  }

  /** @param {string} [encoding] */
  digest(encoding) {
    const bytes = this.#unfinished().finish();
    this.#digest = undefined;
    return encoded(bytes, encoding);
  }

  copy() {
    return new Hash(this.#unfinished().copy());
  }
}
refuse(Hash.prototype, 'A hash as a stream: hash', ['end', 'on', 'pipe', 'read', 'setEncoding', 'write']);

class Hmac extends Hash {}

/** @param {unknown} algorithm */
const createHash = (algorithm) => new Hash(native.createDigest(toAlgorithm(algorithm, 'algorithm')));

/** @type {(algorithm: unknown, key: unknown) => Hmac} */
const createHmac = (algorithm, key) =>
  new Hmac(native.createDigest(toAlgorithm(algorithm, 'hmac'), toSecret(key, 'key')));

/** @type {(password: unknown, salt: unknown, iterations: any, length: any, digest: unknown) => any} */
function derivation(password, salt, iterations, length, digest) {
  const algorithm = toAlgorithm(digest, 'digest');
  const secrets = [toSecret(password, 'password'), toSecret(salt, 'salt')];
  validateInteger(iterations, 'iterations', 1, MOST_INT32);
  validateInteger(length, 'keylen', 0, MOST_INT32);
  return (/** @type {Done | undefined} */ done) =>
    native.pbkdf2(done, algorithm, secrets[0], secrets[1], iterations, length);
}

/** @type {(password: unknown, salt: unknown, iterations: unknown, length: unknown, digest: unknown, done: Done) => void} */
function pbkdf2(password, salt, iterations, length, digest, done) {
  const derive = derivation(password, salt, iterations, length, digest);
  validateFunction(done, 'callback');
  derive(done);
}

/** @type {(size: any, callback?: Done) => any} */
function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MOST_INT32);
  if (callback !== undefined) validateFunction(callback, 'callback');
  const bytes = buffers().from(require('native:host').randomBytes(Math.floor(size)).buffer);
  return callback ? require('native:fs').trip(() => callback(null, bytes)) : bytes;
}

/** @type {(buffer: any, offset?: number, size?: number) => unknown} */
function randomFillSync(buffer, offset = 0, size = undefined) {
  const view = buffer instanceof ArrayBuffer ? new Uint8Array(buffer) : buffer;
  if (!ArrayBuffer.isView(view)) throw ERR_INVALID_ARG_TYPE('buf', ['ArrayBuffer', 'ArrayBufferView'], buffer);
  const unit = Reflect.get(view, 'BYTES_PER_ELEMENT') ?? 1;
  validateInteger(offset, 'offset', 0, view.byteLength / unit);
  validateInteger((size ??= view.byteLength / unit - offset), 'size', 0, view.byteLength / unit - offset);
  bytesOf(view, offset * unit, size * unit).set(randomBytes(size * unit));
  return buffer;
}

/** @param {any[]} args An optional least value, a bound, and an optional callback. */
function randomInt(...args) {
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const [min, max] = args[1] === undefined ? [0, args[0]] : args;
  for (const [name, value] of Object.entries({ min, max })) {
    if (!Number.isSafeInteger(value)) throw ERR_INVALID_ARG_TYPE(name, 'a safe integer', value);
  }
  const range = max - min;
  if (range <= 0) throw ERR_OUT_OF_RANGE('max', `greater than the value of "min" (${min})`, max);
  if (range > WIDEST_RANGE) throw ERR_OUT_OF_RANGE('max - min', `<= ${WIDEST_RANGE}`, range);
  // Values past the last whole multiple of the range would favour the low results.
  let value;
  do value = randomBytes(6).readUIntBE(0, 6);
  while (value >= WIDEST_RANGE - (WIDEST_RANGE % range));
  return callback ? nextTick(callback, undefined, min + (value % range)) : min + (value % range);
}

/** @type {(left: any, right: any) => boolean} */
function timingSafeEqual(left, right) {
  const [a, b] = [left, right].map((value, i) => {
    if (typeof value === 'string')
      throw ERR_INVALID_ARG_TYPE(`buf${i + 1}`, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
    return /** @type {Uint8Array} */ (toSecret(value, `buf${i + 1}`));
  });
  if (a.length === b.length) return a.reduce((bits, byte, i) => bits | (byte ^ b[i]), 0) === 0;
  throw coded(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
}

const webcrypto = require('../../../common/js/crypto.js').crypto;

const crypto = {
  createHash,
  createHmac,
  getHashes: () => [...native.algorithms],
  getRandomValues: (/** @type {any} */ array) => webcrypto.getRandomValues(array),
  /** @type {(algorithm: unknown, data: unknown, encoding?: string) => unknown} */
  hash: (algorithm, data, encoding = 'hex') => createHash(algorithm).update(data).digest(encoding),
  pbkdf2,
  /** @type {(password: unknown, salt: unknown, iterations: unknown, length: unknown, digest: unknown) => unknown} */
  pbkdf2Sync: (password, salt, iterations, length, digest) => derivation(password, salt, iterations, length, digest)(),
  randomBytes,
  randomFillSync,
  randomInt,
  randomUUID: () => webcrypto.randomUUID(),
  timingSafeEqual,
  webcrypto,
};
const LACKING =
  'createCipheriv createDecipheriv createDiffieHellman createECDH createPrivateKey createPublicKey createSecretKey ' +
  'createSign createVerify generateKey generateKeyPair generateKeyPairSync hkdf hkdfSync randomFill scrypt scryptSync ' +
  'sign verify';
refuse(crypto, 'crypto', LACKING.split(' '));

module.exports = crypto;
