'use strict';
// `crypto`: hashes, PBKDF2 and random values.

const { noteUnsupported } = require('native:engine');
const native = require('native:hashes');
const { ERR_INVALID_ARG_TYPE, coded, refuse } = require('../../js/lib/errors.js');
const { validateFunction, validateInteger, validateString } = require('../../js/lib/validators.js');
const { encoded, toData } = require('./bytes.js');

/** @import { Done } from 'native:fs' */

const MOST_INT32 = 2 ** 31 - 1;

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
  const message = noteUnsupported(`Invalid digest: ${algorithm} (renderloop has ${native.algorithms.join(', ')})`);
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

const webcrypto = require('../../../web/js/crypto.js').crypto;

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
  ...require('./random.js'),
  randomUUID: () => webcrypto.randomUUID(),
  timingSafeEqual,
  webcrypto,
};
const LACKING =
  'createCipheriv createDecipheriv createDiffieHellman createECDH createPrivateKey createPublicKey createSecretKey ' +
  'createSign createVerify generateKey generateKeyPair generateKeyPairSync hkdf hkdfSync scrypt scryptSync ' +
  'sign verify';
refuse(crypto, 'crypto', LACKING.split(' '));

module.exports = crypto;
