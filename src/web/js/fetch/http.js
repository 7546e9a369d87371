'use strict';

// The little of HTTP's grammar that the request APIs check.

const STANDARD_METHOD = /^(?:DELETE|GET|HEAD|OPTIONS|POST|PUT)$/i;
const FORBIDDEN_METHOD = /^(?:CONNECT|TRACE|TRACK)$/i;

/** @type {Record<number, string>} */
const REASONS = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  204: 'No Content',
  206: 'Partial Content',
  304: 'Not Modified',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  408: 'Request Timeout',
  409: 'Conflict',
  410: 'Gone',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  501: 'Not Implemented',
  502: 'Bad Gateway',
  503: 'Service Unavailable',
  504: 'Gateway Timeout',
};

/** @param {string} text */
function isToken(text) {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(text);
}

/**
 * Spells a standard method in upper case.
 * @param {string} method
 * @param {(problem: string, forbidden: boolean) => Error} toError
 */
function checkedMethod(method, toError) {
  if (!isToken(method)) throw toError(`'${method}' is not a valid HTTP method.`, false);
  if (FORBIDDEN_METHOD.test(method)) throw toError(`'${method}' HTTP method is unsupported.`, true);
  return STANDARD_METHOD.test(method) ? method.toUpperCase() : method;
}

/** @param {string} method */
function takesBody(method) {
  return method !== 'GET' && method !== 'HEAD';
}

/** @param {number} status */
function reasonPhrase(status) {
  return REASONS[status] ?? '';
}

/** @param {string} contentType */
function charsetOf(contentType) {
  return /;\s*charset="?([^";]+)/i.exec(contentType)?.[1] ?? 'utf-8';
}

/**
 * The headers that came with a reply, sorted by name.
 * @param {{ contentLength: number, contentType: string }} reply
 * @returns {[name: string, value: string][]}
 */
function headersOf({ contentLength, contentType }) {
  return [
    ['content-length', `${contentLength}`],
    ['content-type', contentType],
  ];
}

/** @param {string} url */
function withoutFragment(url) {
  return url.split('#', 1)[0];
}

module.exports = { charsetOf, checkedMethod, headersOf, isToken, reasonPhrase, takesBody, withoutFragment };
