'use strict';

// `location` and `history`. A page can move about within its own document, but never leaves it.

const { noteUnsupported } = require('native:engine');
const { deserialize, serialize } = require('native:clone');
const { askToTraverse, baseUrl, setBaseUrl } = require('native:net');
const { originOf, queueTask, warn } = require('native:page');
const { URL } = require('../../../web/js/url.js');
const { INTERNAL, defineInterface, domError, requireInternal } = require('../../../web/js/webidl.js');
const { withoutFragment } = require('../../../web/js/fetch/http.js');
const { resolveUrl } = require('../../dom/js/resolve_url.js');
const { page } = require('../../dom/js/state.js');

/** @typedef {{ url: string, state: unknown }} Entry */

/** Chromium forgets the oldest entries beyond this many. */
const MAX_ENTRIES = 50;

/** @type {Entry[]} */
const entries = [{ url: page.url, state: null }];
let position = 0;

/** @param {string} url */
function refuseNavigation(url) {
  warn(noteUnsupported(`the page tried to go to ${url}, but loading another document is not supported`));
}

/** @type {(address: string) => string} */
function toUrl(address) {
  const url = resolveUrl(address);
  if (url === undefined) throw domError('SyntaxError', `'${address}' is not a valid URL.`);
  return url;
}

/** @param {number} index */
function activate(index) {
  position = index;
  if (baseUrl() === page.url) setBaseUrl(entries[index].url);
  page.url = entries[index].url;
}

/** @type {(entry: Entry, replace: boolean) => void} */
function addEntry(entry, replace) {
  if (replace) entries[position] = entry;
  else entries.splice(position + 1, Infinity, entry);
  if (entries.length > MAX_ENTRIES) entries.shift();
  activate(replace ? position : entries.length - 1);
}

/**
 * `popstate` fires at once, and `hashchange` in a task.
 * @param {string} oldURL
 */
function announceMove(oldURL) {
  const { fire } = require('../../../web/js/dispatch.js');
  const { HashChangeEvent, PopStateEvent } = require('../../dom/js/other_events.js');
  const { url: newURL, state } = entries[position];
  page.fragment = newURL.slice(withoutFragment(newURL).length + 1);
  fire(globalThis, new PopStateEvent('popstate', { state }));
  if (oldURL === newURL || withoutFragment(oldURL) !== withoutFragment(newURL)) return;
  queueTask(() => fire(globalThis, new HashChangeEvent('hashchange', { oldURL, newURL })));
}

/** @type {(address: string, replace?: boolean) => void} */
function navigate(address, replace = false) {
  const [old, url] = [page.url, resolveUrl(address) ?? address];
  if (url.startsWith('javascript:')) return runScriptUrl(url.slice('javascript:'.length));
  if (!url.includes('#') || withoutFragment(url) !== withoutFragment(old)) return refuseNavigation(url);
  addEntry({ url, state: null }, replace || url === old || page.readyState !== 'complete');
  announceMove(old);
}

/** @param {string} code */
function runScriptUrl(code) {
  const { evaluate, invoke } = require('native:engine');
  const decoded = code.replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  queueTask(() => invoke(evaluate, undefined, '<javascript: URL>', decoded), 'script');
}

/** @type {(part: string, value: string) => string} */
function withPart(part, value) {
  return Object.assign(new URL(page.url), { [part]: part === 'hash' ? value || '#' : value }).toString();
}

class Location {
  static {
    for (const part of ['href', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
      Object.defineProperty(this.prototype, part, {
        get: () => /** @type {any} */ (new URL(page.url))[part],
        set(value) {
          const href = part === 'href' ? toUrl(`${value}`) : withPart(part, `${value}`);
          if (part !== 'hash' || href !== page.url) navigate(href);
        },
        configurable: true,
      });
    }
  }

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get origin() {
    return originOf(page.url);
  }

  /** @param {string} url */
  assign(url) {
    navigate(toUrl(`${url}`));
  }

  /** @param {string} url */
  replace(url) {
    navigate(toUrl(`${url}`), true);
  }

  reload() {
    refuseNavigation(page.url);
  }

  toString() {
    return page.url;
  }
}
defineInterface(Location);

/** @type {(state: unknown, address: unknown) => Entry} */
function toEntry(state, address) {
  const url = address == null ? page.url : resolveUrl(`${address}`);
  if (url === undefined || originOf(url) !== originOf(page.url)) {
    throw domError('SecurityError', `A history entry for '${address}' cannot be made in a document at '${page.url}'.`);
  }
  return { url, state: deserialize(serialize(state)) };
}

/** @type {number[]} The moves that wait for the browser process. They are made in order, whichever answer comes first. */
const moves = [];

/** @param {number} distance */
function traverse(distance) {
  if (distance === 0) return refuseNavigation(page.url);
  moves.push(distance);
  askToTraverse(() => {
    const [old, index] = [page.url, position + (moves.shift() ?? 0)];
    if (!entries[index]) return;
    activate(index);
    announceMove(old);
  });
}

class History {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get length() {
    return entries.length;
  }

  get state() {
    return entries[position].state;
  }

  /**
   * @param {unknown} state
   * @param {unknown} _title
   * @param {unknown} [url]
   */
  pushState(state, _title, url = undefined) {
    addEntry(toEntry(state, url), false);
  }

  /**
   * @param {unknown} state
   * @param {unknown} _title
   * @param {unknown} [url]
   */
  replaceState(state, _title, url = undefined) {
    addEntry(toEntry(state, url), true);
  }

  go(distance = 0) {
    traverse(distance | 0);
  }

  back() {
    traverse(-1);
  }

  forward() {
    traverse(1);
  }
}
defineInterface(History);

module.exports = {
  finalState: () => ({ location: page.url === page.firstUrl ? '' : page.url }),
  History,
  Location,
  history: new History(INTERNAL),
  location: new Location(INTERNAL),
  navigate,
  refuseNavigation,
};
