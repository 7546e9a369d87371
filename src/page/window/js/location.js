'use strict';

// `location` and `history`. The main window can move about within its document, but only others can leave theirs.

const { noteUnsupported } = require('native:engine');
const { deserialize, serialize } = require('native:clone');
const { askToTraverse, baseUrl, setBaseUrl } = require('native:net');
const { isMainWindow, originOf, queueTask, warn } = require('native:page');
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

/** The window whose script is calling, on a page that has frames. */
const caller = () => page.frameWindow && require('native:iframes').callingWindow();

/** @type {(address: string) => string} */
function toUrl(address) {
  const url = (caller()?.resolveUrl ?? resolveUrl)(address);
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
  if (!replace && page.frameWindow?.frame.parent) page.frameWindow.frame.top.historyOfChildren++;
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

/** @type {(url: string, replace?: boolean) => void} */
function navigate(url, replace = false) {
  if (!page.isActive) return;
  if (page.frameWindow) caller().send(page.frameWindow.frame, url, replace ? 'replace' : 'push');
  else if (url.startsWith('javascript:')) runScriptUrl(url);
  else navigateInDocument(url, replace);
}

/** @type {(url: string, replace: boolean) => void} */
function navigateInDocument(url, replace) {
  const old = page.url;
  if (!url.includes('#') || withoutFragment(url) !== withoutFragment(old)) return refuseNavigation(url);
  addEntry({ url, state: null }, replace || url === old || page.readyState !== 'complete');
  announceMove(old);
}

/** @type {(address: string, target: string) => void} */
function followLink(address, target) {
  const [url, own] = [resolveUrl(address) ?? address, page.frameWindow];
  if (own === undefined || !page.isActive) return navigate(url);
  const frame = own.frame.find(target);
  if (frame === undefined) refuseNavigation(url);
  else own.send(frame, url, 'push');
}

/** @type {(url: string, done?: (result: unknown) => void) => void} */
function runScriptUrl(url, done = undefined) {
  const { evaluate, invoke } = require('native:engine');
  const code = url.slice('javascript:'.length).replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  queueTask(() => {
    const result = invoke(evaluate, undefined, '<javascript: URL>', code);
    done?.(result);
  }, 'script');
}

function reload() {
  if (isMainWindow) refuseNavigation(page.url);
  else if (page.isActive) page.frameWindow.reload();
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

  get ancestorOrigins() {
    /** @type {string[]} */
    const origins = [];
    for (let above = page.frameWindow?.frame.parent; above; above = above.parent)
      origins.push(above.window.origin.text);
    const item = (/** @type {number} */ index) => origins[index] ?? null;
    return Object.defineProperties(origins, { item: { value: item }, contains: { value: origins.includes } });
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
    reload();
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
  if (distance === 0) return reload();
  if (!isMainWindow || page.frameWindow?.frame.historyOfChildren > 0) {
    return warn(
      noteUnsupported('renderloop does not support going back or forward in the history of iframes and pop-ups'),
    );
  }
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
    const top = page.frameWindow?.frame.top;
    return Math.min(MAX_ENTRIES, top ? top.window.historyLength() + top.historyOfChildren : entries.length);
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
  followLink,
  ownHistoryLength: () => entries.length,
  navigateInDocument,
  refuseNavigation,
  runScriptUrl,
};
