'use strict';

// The errors of the shared APIs, in Chromium's words.

const { noteUnsupported } = require('native:engine');
const { domError } = require('../../../web/js/webidl.js');

const DECODE = "Failed to execute 'decode' on 'TextDecoder'";

/** @type {(name: string, reason: string) => Error} */
const invalidCharacter = (name, reason) =>
  domError('InvalidCharacterError', `Failed to execute '${name}' on 'Window': ${reason}`);

/** @type {typeof import('host:errors')} */
const service = {
  invalidArgument: (message) => new TypeError(message),
  missingArgument: (message) => new TypeError(message),
  illegalConstructor: () => new TypeError('Illegal constructor'),
  illegalInvocation: () => new TypeError('Illegal invocation'),
  unsupported: (what) => domError('NotSupportedError', noteUnsupported(`renderloop does not support ${what}.`)),

  aborted: () => domError('AbortError', 'signal is aborted without reason'),
  timedOut: () => domError('TimeoutError', 'signal timed out'),
  untransferredPort: () =>
    domError('DataCloneError', 'A MessagePort could not be cloned because it was not transferred.'),

  invalidUrl: (action, _input, _base, culprit) =>
    new TypeError(`Failed to ${action}: Invalid ${culprit === 'base' ? 'base URL' : 'URL'}`),
  invalidQueryPair() {
    // Chromium really says what it failed to do twice.
    const failed = "Failed to construct 'URLSearchParams'";
    return new TypeError(`${failed}: ${failed}: Sequence initializer must only contain pair elements`);
  },

  unknownEncoding: (label) =>
    new RangeError(`Failed to construct 'TextDecoder': The encoding label provided ('${label}') is invalid.`),
  notBytesToDecode: () => new TypeError(`${DECODE}: parameter 1 is not of type 'ArrayBuffer'.`),
  undecodable: () => new TypeError(`${DECODE}: The encoded data was not valid.`),
  notLatin1: () =>
    invalidCharacter('btoa', 'The string to be encoded contains characters outside of the Latin1 range.'),
  notBase64: () => invalidCharacter('atob', 'The string to be decoded is not correctly encoded.'),
};

module.exports = service;
