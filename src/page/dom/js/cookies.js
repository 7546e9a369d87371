'use strict';

// `document.cookie`, with the rules of a Chromium that blocks third-party cookies. They last for one run, and are not sent
// with requests.
//
// No cookie reaches beyond its site, so a renderer has one jar for all its windows. A browser with several renderers keeps
// a copy, which the site's next renderer starts with.

const { acrossRealms } = require('native:engine');
const { now, timeOrigin } = require('native:host');
const { baseUrl, siteOf, store, storedItems } = require('native:net');
const { hasFrames, origin, originOf, partition, url } = require('native:page');
const { domError } = require('../../../web/js/webidl.js');
const { parseCookie, parseCookieDate } = require('./cookie_syntax.js');
const { page } = require('./state.js');

/**
 * @typedef {object} Cookie
 * @property {string} name
 * @property {string} value
 * @property {string} domain A host. After a dot, it stands for its subdomains too.
 * @property {string} path
 * @property {string | null} under For a partitioned one: the tab's site, or nothing if it was set in no other site.
 * @property {number | null} expires
 * @property {number} rank Of two with paths of one length, the lower comes first.
 */

const isKeptByBrowser = hasFrames() && require('host:frames').mayBeReplaced;
const area = { key: siteOf(origin) ?? '', holdsCookies: true };

/** @type {{ cookies?: Map<string, Cookie>, lastRank: number }} */
const shared = acrossRealms('cookies', { lastRank: 0 });
/** Only a window that may use cookies fills it, since another's origin need not be of this renderer's site. */
const jar = () => (shared.cookies ??= restore());

const host = origin.replace(/^.*\/\/|:\d+$/g, '');
const isSecure = origin.startsWith('https:') || /(?:^|\.)localhost$|^127\.[\d.]+$|^\[::1\]$/.test(host);
/** The tab's site, if this window is inside another site. */
const embedder = partition.split(' in ')[1] ?? '';

const wallClock = () => timeOrigin() + now();

/** @returns {Map<string, Cookie>} */
function restore() {
  const cookies = new Map(storedItems(area).map(([key, text]) => [key, JSON.parse(text.split('\n')[1])]));
  for (const { rank } of cookies.values()) shared.lastRank = Math.max(shared.lastRank, rank);
  return cookies;
}

/** That of the URL which the document was loaded from. A blank one goes by its creator's. */
function ownPath() {
  const isOwn = (/** @type {string} */ it) => it.startsWith('http') && originOf(it) === origin;
  return [page.firstUrl || url, baseUrl()].find(isOwn)?.match(/\/\/[^/]*([^?#]*)/)?.[1] ?? '/';
}

function requireOrigin() {
  if (origin === 'null') throw domError('SecurityError', 'A document whose origin is opaque has no cookies.');
}

const pairOf = (/** @type {Cookie} */ { name, value }) => (name === '' ? value : `${name}=${value}`);

/** @type {(cookie: Cookie, path: string) => boolean} */
function isVisible(cookie, path) {
  const folder = cookie.path.endsWith('/') ? cookie.path : `${cookie.path}/`;
  return (
    (cookie.domain.startsWith('.') ? `.${host}`.endsWith(cookie.domain) : host === cookie.domain) &&
    (path === cookie.path || path.startsWith(folder)) &&
    (cookie.under ?? '') === embedder
  );
}

function read() {
  requireOrigin();
  const [time, path] = [wallClock(), ownPath()];
  return [...jar().values()]
    .filter((cookie) => (cookie.expires ?? Infinity) > time && isVisible(cookie, path))
    .sort((a, b) => b.path.length - a.path.length || a.rank - b.rank)
    .map(pairOf)
    .join('; ');
}

/**
 * What a `Domain` attribute comes to, unless this host may not name it.
 * @param {string} given
 */
function domainFor(given) {
  const name = given.toLowerCase().replace(/^\./, '');
  const hasNoSubdomains = !host.includes('.') || /^[\d.]+$/.test(host);
  if (given === '' || (name === host && hasNoSubdomains)) return host;
  const isAllowed = `.${host}`.endsWith(`.${name}`) && siteOf(`http://${name}`) === siteOf(`http://${host}`);
  return isAllowed ? `.${name}` : undefined;
}

/** @type {(name: string, attributes: Map<string, string>) => boolean} */
function maySet(name, attributes) {
  const needsSecure =
    attributes.has('partitioned') ||
    attributes.get('samesite')?.toLowerCase() === 'none' ||
    /^__(?:secure|host)-/i.test(name);
  if (attributes.has('httponly') || (attributes.has('secure') ? !isSecure : needsSecure)) return false;
  if (/^__host-/i.test(name) && (attributes.get('domain') || attributes.get('path') !== '/')) return false;
  return embedder === '' || (attributes.has('partitioned') && attributes.get('samesite')?.toLowerCase() === 'none');
}

/** @param {Map<string, string>} attributes */
function expiryOf(attributes) {
  const maxAge = attributes.get('max-age') ?? '';
  if (/^[+-]?\d+$/.test(maxAge)) return Number(maxAge) > 0 ? wallClock() + 1000 * Number(maxAge) : 0;
  const date = parseCookieDate(attributes.get('expires') ?? '');
  return Number.isNaN(date) ? null : date;
}

/** @param {string} text */
function write(text) {
  requireOrigin();
  const parsed = parseCookie(text);
  if (parsed === undefined) return;
  const { name, value, attributes } = parsed;
  const [domain, givenPath = ''] = [domainFor(attributes.get('domain') ?? ''), attributes.get('path')];
  if (domain === undefined || !maySet(name, attributes)) return;
  const path = givenPath.startsWith('/') ? givenPath : ownPath().replace(/\/[^/]*$/, '') || '/';
  const [under, expires] = [attributes.has('partitioned') ? embedder : null, expiryOf(attributes)];
  const key = JSON.stringify([name, domain, path, under]);
  if (expires !== null && expires <= timeOrigin()) {
    if (jar().delete(key) && isKeptByBrowser) store(area, key);
    return;
  }
  const old = jar().get(key);
  const cookie = {
    name,
    value,
    domain,
    path,
    under,
    expires,
    rank: old?.value === value ? old.rank : ++shared.lastRank,
  };
  jar().set(key, cookie);
  if (isKeptByBrowser) store(area, key, `${describe(cookie)}\n${JSON.stringify(cookie)}`);
}

/** @param {Cookie} cookie */
function describe(cookie) {
  const { domain, path, under } = cookie;
  const scope = [domain !== 'localhost' && `domain=${domain}`, path !== '/' && `path=${path}`, under && `in ${under}`];
  return [pairOf(cookie), ...scope].filter(Boolean).join('; ');
}

/**
 * Those that have expired since they were set count too, since the moment of a page's end means nothing. A browser with
 * several renderers lists them itself.
 */
function finalState() {
  return { cookies: isKeptByBrowser ? '' : [...jar().values()].map(describe).sort().join('\n') };
}

module.exports = { finalState, read, write };
