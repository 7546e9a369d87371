'use strict';

// The errors of the shared APIs, in Node's words and with its codes.

const { domError } = require('../../../web/js/webidl.js');

/** @type {(code: string, message: string, Type?: ErrorConstructor) => Error} */
const withCode = (code, message, Type = TypeError) => Object.assign(new Type(message), { code });

/** @type {typeof import('host:errors')} */
const service = {
  invalidArgument: (message) => withCode('ERR_INVALID_ARG_TYPE', message),
  missingArgument: (message) => withCode('ERR_MISSING_ARGS', message),
  illegalConstructor: () => withCode('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor'),
  illegalInvocation: () => withCode('ERR_INVALID_THIS', 'Illegal invocation'),
  unsupported: (what) => require('../../js/lib/errors.js').unsupported(what),

  aborted: () => domError('AbortError', 'This operation was aborted'),
  timedOut: () => domError('TimeoutError', 'The operation was aborted due to timeout'),
  untransferredPort: () =>
    domError('DataCloneError', 'Object that needs transfer was found in message but not listed in transferList'),

  invalidUrl(_action, input, base) {
    const error = withCode('ERR_INVALID_URL', 'Invalid URL');
    return Object.assign(error, { input: `${input}` }, base !== undefined && { base: `${base}` });
  },
  invalidQueryPair: () => withCode('ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple'),

  unknownEncoding: (label) =>
    withCode('ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`, RangeError),
  notBytesToDecode() {
    const message = 'The "input" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
    return withCode('ERR_INVALID_ARG_TYPE', message);
  },
  undecodable: (encoding) =>
    withCode('ERR_ENCODING_INVALID_ENCODED_DATA', `The encoded data was not valid for encoding ${encoding}`),
  notLatin1: () => domError('InvalidCharacterError', 'Invalid character'),
  notBase64(culprit) {
    const message =
      culprit === 'character' ? 'Invalid character' : 'The string to be decoded is not correctly encoded.';
    return domError('InvalidCharacterError', message);
  },
};

module.exports = service;
