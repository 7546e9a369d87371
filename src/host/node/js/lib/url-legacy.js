'use strict';
// `url.parse`, `url.format` and `url.resolve`, for well-formed URLs. Their many quirks with broken ones are not kept.

const { URL } = require('../../../common/js/url.js');
const querystring = require('./querystring.js');
const { validateObject, validateString } = require('./validators.js');

const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');
const HAS_SLASHES = /^(https?|ftp|gopher|file|wss?):$/;

class Url {
  constructor() {
    for (const field of FIELDS) Reflect.set(this, field, null);
  }

  format() {
    return format(this);
  }
}

/** @type {(url: any, authority: string) => void} */
function setAuthority(url, authority) {
  const [, auth, hostname, port] = /** @type {string[]} */ (
    /^(?:(.*)@)?(.*?)(?::(\d*))?$/.exec(authority.replace(/[^@]*$/, (host) => host.toLowerCase()))
  );
  url.auth = auth === undefined ? null : decodeURIComponent(auth);
  url.host = port ? `${hostname}:${port}` : hostname;
  url.port = port || null;
  url.hostname = hostname.replace(/^\[|\]$/g, '');
}

/** @type {(text: string, parsesQuery?: boolean, slashesDenoteHost?: boolean) => any} */
function parse(text, parsesQuery, slashesDenoteHost) {
  validateString(text, 'url');
  /** @type {any} */
  const url = new Url();
  let rest = text.trim().replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/'));
  /** @type {(pattern: RegExp) => string | null} */
  const take = (pattern) => {
    const found = pattern.exec(rest)?.[0] ?? null;
    rest = rest.replace(pattern, '');
    return found;
  };
  url.protocol = take(/^[a-z0-9.+-]+:/i)?.toLowerCase() ?? null;
  if ((url.protocol || slashesDenoteHost) && take(/^\/\//)) url.slashes = true;
  const hasBareHost = url.protocol && url.protocol !== 'javascript:' && !HAS_SLASHES.test(url.protocol);
  if (url.slashes || hasBareHost) setAuthority(url, take(/^[^/?#]*/) ?? '');
  rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, (mark) => (mark === "'" ? '%27' : encodeURIComponent(mark)));
  url.hash = take(/#.*/s);
  url.search = take(/\?.*/s);
  url.query = parsesQuery ? querystring.parse(url.search?.slice(1)) : (url.search?.slice(1) ?? null);
  url.pathname = rest || (url.hostname && HAS_SLASHES.test(url.protocol) ? '/' : null);
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = format(url);
  return url;
}

/** @type {(mark: string, text?: string) => string} */
const led = (mark, text) => (!text ? '' : text.startsWith(mark) ? text : mark + text);

/** @param {any} url */
function hostOf({ auth, host, hostname, port }) {
  const place =
    host || (hostname ? (hostname.includes(':') ? `[${hostname}]` : hostname) + (port ? `:${port}` : '') : '');
  return place && auth ? `${encodeURIComponent(auth).replaceAll('%3A', ':')}@${place}` : place;
}

/**
 * @param {any} url
 * @returns {string}
 */
function format(url) {
  if (typeof url === 'string') return parse(url).href;
  validateObject(url, 'urlObject');
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ':') : '';
  const host = hostOf(url);
  const hasSlashes = url.slashes || (HAS_SLASHES.test(protocol) && (host || protocol === 'file:'));
  const pathname = (url.pathname ?? '').replace(/[?#]/g, encodeURIComponent);
  const search = led('?', url.search || querystring.stringify(url.query)).replaceAll('#', '%23');
  return protocol + (hasSlashes ? `//${host}${led('/', pathname)}` : host + pathname) + search + led('#', url.hash);
}

/** @type {(from: string, to: string) => string} */
function resolve(from, to) {
  // A relative base borrows a root, which comes off again.
  const root = 'relative:///';
  const resolved = String(new URL(to, new URL(from, root)));
  if (!resolved.startsWith(root)) return resolved;
  return (from.startsWith('/') || to.startsWith('/') ? '/' : '') + resolved.slice(root.length);
}

module.exports = { format, parse, resolve };
