'use strict';
// `url.parse`, `url.format` and `url.resolve`, which follow older and looser rules than `URL`.

const { domainToASCII } = require('native:url');
const { ERR_INVALID_ARG_VALUE, coded, unsupported } = require('./errors.js');
const querystring = require('./querystring.js');
const { validateObject, validateString } = require('./validators.js');

const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');
const HAS_SLASHES = /^(https?|ftp|gopher|file|wss?):$/;
/** A path and a query with nothing else, which is left as it is. */
const PLAIN_PATH = /^(?!\/\/\/)\/[^\s#@?]*(\?[^\s#]*)?$/;

class Url {
  constructor() {
    for (const field of FIELDS) Reflect.set(this, field, null);
  }

  format() {
    return format(this);
  }
}

/** @type {(text: string) => Error} */
const invalid = (text) => Object.assign(coded(TypeError, 'ERR_INVALID_URL', 'Invalid URL'), { input: text });

/**
 * Returns the end of `authority` that cannot be part of a host, and so begins the path.
 * @type {(url: any, authority: string, text: string) => string}
 */
function setAuthority(url, authority, text) {
  const [, auth, place, rest] = /** @type {string[]} */ (
    /^(?:(.*)@)?([^ "%';<>\\^`{|}]*)(.*)$/s.exec(authority.replace(/[\t\n\r]/g, ''))
  );
  url.auth = auth === undefined ? null : decodeURIComponent(auth);
  const [, name, port] = /** @type {string[]} */ (/^(.*?)(?::(\d*))?$/s.exec(place.toLowerCase()));
  const isIpv6 = /^\[.*\]$/.test(name);
  if (!isIpv6 && name.includes(':')) throw ERR_INVALID_ARG_VALUE('url', text, 'has an invalid port');
  const ascii = /[^ -~]/.test(name) ? domainToASCII(name) : name;
  if (name && (!ascii || /[[\]]/.test(isIpv6 ? ascii.slice(1, -1) : ascii))) throw invalid(text);
  url.host = port ? `${ascii}:${port}` : ascii;
  url.port = port || null;
  url.hostname = isIpv6 ? ascii.slice(1, -1) : ascii;
  return rest;
}

/** @param {string} text */
const escape = (text) =>
  text.replace(/[\t\n\r "'<>\\^`{|}]/g, (mark) => (mark === "'" ? '%27' : encodeURIComponent(mark)));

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
  const isPlain = !slashesDenoteHost && PLAIN_PATH.test(rest);
  url.protocol = take(/^[a-z0-9.+-]+:/i)?.toLowerCase() ?? null;
  if (!isPlain && url.protocol !== 'javascript:') {
    const mayHaveHost = url.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest);
    if (mayHaveHost && take(/^\/\//)) url.slashes = true;
    const hasHost = url.slashes || (url.protocol && !HAS_SLASHES.test(url.protocol));
    const spill = hasHost ? setAuthority(url, take(/^[^/?#]*/) ?? '', text) : '';
    rest = escape(spill + rest);
    if (url.host?.startsWith('[') && !rest.startsWith('/')) rest = `/${rest}`;
  }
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
  const hasSlashes = url.slashes || (HAS_SLASHES.test(protocol) && host);
  const start = !hasSlashes && protocol === 'file:' ? '//' : host;
  const pathname = (url.pathname ?? '').replace(/[?#]/g, encodeURIComponent);
  const search = led('?', url.search || querystring.stringify(url.query)).replaceAll('#', '%23');
  return protocol + (hasSlashes ? `//${host}${led('/', pathname)}` : start + pathname) + search + led('#', url.hash);
}

/**
 * Only a relative path keeps a `..` that leads out of it.
 * @type {(path: string, isAbsolute: boolean) => string}
 */
function withoutDots(path, isAbsolute) {
  const segments = path.replace(/^\//, '').split('/');
  /** @type {string[]} */
  const kept = [];
  for (const segment of segments) {
    if (segment === '..' && (kept.at(-1) ?? '..') !== '..') kept.pop();
    else if (segment !== '.' && (segment !== '..' || !isAbsolute)) kept.push(segment);
  }
  if (/(^|\/)\.\.?$/.test(path)) kept.push('');
  return (isAbsolute ? '/' : '') + kept.join('/');
}

/**
 * Whether a URL has a scheme or slashes, and lacks the host that goes with them.
 * @param {any} url
 */
const lacksHost = ({ protocol, slashes, host, pathname }) =>
  protocol === 'file:' ? !slashes || !pathname : !host && (slashes || HAS_SLASHES.test(protocol));

/** @type {(from: string, to: string) => string} */
function resolve(from, to) {
  const [base, target] = [parse(from, false, true), parse(to, false, true)];
  const protocol = target.protocol ?? base.protocol;
  const { search, hash } = target;
  // Node's results for these follow no rule: it takes hosts for parts of the path, and the other way round.
  const refusal = () => unsupported(`url.resolve of '${to}' against '${from}'`);
  if (target.href === '') return format({ ...base, hash });
  if (lacksHost(target)) throw refusal();
  if (target.protocol ? protocol !== base.protocol : target.slashes) {
    return format({
      ...target,
      protocol,
      pathname: target.pathname ?? (target.host && HAS_SLASHES.test(protocol) ? '/' : null),
    });
  }
  if (lacksHost(base)) throw refusal();
  if (!target.protocol && !target.pathname) {
    if (search && base.host && !base.slashes) throw refusal();
    const isTidy = !/(^|\/)\.\.?(\/|$)/.test(base.pathname ?? '');
    if (search || isTidy) return format({ ...base, search: search ?? base.search, hash });
  }
  const pathOfBase = target.host === null ? (base.pathname ?? '') : '';
  const folder = target.pathname?.startsWith('/') ? '' : pathOfBase.replace(/[^/]*$/, '');
  const path = target.pathname ? folder + target.pathname : pathOfBase;
  if (path.includes('..') && path.includes('//')) throw refusal();
  if (protocol && !HAS_SLASHES.test(protocol)) {
    const isWhole = target.host && base.host && target.slashes === base.slashes;
    const isSibling = !target.protocol && base.slashes && base.pathname && !target.pathname?.startsWith('/');
    if (!(isWhole || isSibling) || /\.\.|\/\/|^\./.test((target.host ?? base.host) + path)) throw refusal();
  }

  const origin = target.host === null ? base : target;
  const auth = origin.auth ?? (origin.host === base.host ? base.auth : null);
  const pathname = path && withoutDots(path, path.startsWith('/') || Boolean(origin.host));
  if (!origin.host && /^(\.\.\/)*$/.test(pathname) && !protocol) throw refusal();
  const keepsSearch = origin === base && !target.pathname;
  return format({ ...origin, auth, pathname, search: search ?? (keepsSearch ? base.search : null), query: null, hash });
}

module.exports = { format, parse, resolve };
