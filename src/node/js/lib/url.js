'use strict';
// Node's `url`: the standard classes, file URLs, and the older `parse`, `format` and `resolve`.

const { domainToASCII, domainToUnicode } = require('native:url');
const { URL, URLSearchParams } = require('../../../web/js/url.js');
const { ERR_INVALID_ARG_TYPE, coded, refuse } = require('./errors.js');
const { validateString } = require('./validators.js');

const legacy = () => require('./url-legacy.js');

/** @param {any} url */
function fileURLToPath(url) {
  if (typeof url === 'string') url = new URL(url);
  if (!url?.href || !url.protocol) throw ERR_INVALID_ARG_TYPE('path', ['string', 'URL'], url);
  /** @type {(code: string, message: string) => Error} */
  const refusal = (code, message) => coded(TypeError, `ERR_INVALID_${code}`, message);
  if (url.protocol !== 'file:') throw refusal('URL_SCHEME', 'The URL must be of scheme file');
  if (url.hostname) throw refusal('FILE_URL_HOST', 'File URL host must be "localhost" or empty on linux');
  if (/%2f/i.test(url.pathname)) throw refusal('FILE_URL_PATH', 'File URL path must not include encoded / characters');
  return decodeURIComponent(url.pathname);
}

/**
 * @param {string} path
 * @returns {any}
 */
function pathToFileURL(path) {
  validateString(path, 'path');
  const absolute = require('./path.js').resolve(path);
  const slash = path.endsWith('/') && absolute !== '/' ? '/' : '';
  const escaped = encodeURI(absolute.toWellFormed()).replace(/[?#]/g, encodeURIComponent).replaceAll('~', '%7E');
  return new URL(`file://${escaped}${slash}`);
}

/** @param {any} url */
function urlToHttpOptions({ protocol, hostname, hash, search, pathname, href, port, username, password }) {
  return {
    __proto__: null,
    ...{ protocol, hostname: hostname.replace(/^\[|\]$/g, ''), hash, search, pathname, path: pathname + search, href },
    ...(port && { port: Number(port) }),
    ...((username || password) && { auth: decodeURIComponent(`${username}:${password}`) }),
  };
}

/** @type {(url: any, options?: any) => string} */
function format(url, { auth = true, fragment = true, search = true } = {}) {
  if (!(url instanceof URL)) return legacy().format(url);
  const blanks = [!auth && { username: '', password: '' }, !fragment && { hash: '' }, !search && { search: '' }];
  return String(Object.assign(new URL(url), ...blanks));
}

const url = {
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  fileURLToPath,
  format,
  /** @type {(text: string, parsesQuery?: boolean, slashesDenoteHost?: boolean) => object} */
  parse: (text, parsesQuery, slashesDenoteHost) => legacy().parse(text, parsesQuery, slashesDenoteHost),
  pathToFileURL,
  /** @type {(from: string, to: string) => string} */
  resolve: (from, to) => legacy().resolve(from, to),
  urlToHttpOptions,
};
refuse(url, 'url', ['URLPattern', 'Url', 'fileURLToPathBuffer', 'resolveObject']);

module.exports = url;
