'use strict';

// `history`, and moving about within a document. Leaving one is the work of `frames/navigation.js`.

const { deserialize, serialize } = require('native:clone');
const { askToTraverse, baseUrl, setBaseUrl } = require('native:net');
const { originOf, queueTask } = require('native:page');
const { withoutFragment } = require('../../../web/js/fetch/http.js');
const { INTERNAL, defineInterface, domError, requireInternal } = require('../../../web/js/webidl.js');
const { isTooEarlyForEntry } = require('../../dom/js/loader/loading.js');
const { resolveUrl } = require('../../dom/js/resolve_url.js');
const { page } = require('../../dom/js/state.js');
const { MAX_ENTRIES, firstHistory } = require('./session_history.js');

/** @import { Entry } from './session_history.js' */

/** @returns {typeof firstHistory} */
const session = () => page.frameWindow?.frame.history ?? firstHistory;

/** `history.state` is one object for as long as its entry is the current one. */
const shown = { entry: /** @type {Entry | undefined} */ (undefined), state: /** @type {unknown} */ (null) };

function currentState() {
  const entry = session().current;
  if (entry !== shown.entry) {
    Object.assign(shown, { entry, state: entry.state === undefined ? null : deserialize(entry.state) });
  }
  return shown.state;
}

function showCurrentUrl() {
  const { url } = session().current;
  if (baseUrl() === page.url) setBaseUrl(url);
  page.url = url;
}

/** @type {(url: string, state: Entry['state'], replace: boolean) => void} */
function addEntry(url, state, replace) {
  session().addState(url, state, replace);
  const frame = page.frameWindow?.frame;
  if (!replace) frame?.traversal.noteEntryOf(frame, false);
  showCurrentUrl();
}

/**
 * `popstate` fires at once, and `hashchange` in a task.
 * @param {string} oldURL
 */
function announceMove(oldURL) {
  const { fire } = require('../../../web/js/dispatch.js');
  const { HashChangeEvent, PopStateEvent } = require('../../dom/js/other_events.js');
  const newURL = page.url;
  page.fragment = newURL.slice(withoutFragment(newURL).length + 1);
  fire(globalThis, new PopStateEvent('popstate', { state: currentState() }));
  if (oldURL === newURL || withoutFragment(oldURL) !== withoutFragment(newURL)) return;
  queueTask(() => fire(globalThis, new HashChangeEvent('hashchange', { oldURL, newURL })));
}

/** @param {string} url */
function isFragmentHere(url) {
  return url.includes('#') && withoutFragment(url) === withoutFragment(page.url);
}

/** @type {(url: string, replace: boolean, alwaysAdds?: boolean) => void} */
function goToFragment(url, replace, alwaysAdds = false) {
  const old = page.url;
  addEntry(url, undefined, replace || url === old || (!alwaysAdds && isTooEarlyForEntry()));
  announceMove(old);
}

/** @param {Entry} entry One of this document's. */
function goToEntry(entry) {
  const old = page.url;
  session().moveTo(entry);
  showCurrentUrl();
  announceMove(old);
}

/** @type {(state: unknown, address: unknown, replace: boolean) => void} */
function addState(state, address, replace) {
  const url = address == null ? page.url : resolveUrl(`${address}`);
  if (url === undefined || originOf(url) !== originOf(page.url) || !page.isActive) {
    throw domError('SecurityError', `A history entry for '${address}' cannot be made in a document at '${page.url}'.`);
  }
  addEntry(url, serialize(state), replace);
}

/** @type {number[]} The moves that wait for the browser process. They are made in order, whichever answer comes first. */
const moves = [];

/** @param {number} distance */
function traverse(distance) {
  requireActive();
  if (distance === 0) return require('./location.js').reload();
  moves.push(distance);
  askToTraverse(() => {
    const next = moves.shift() ?? 0;
    const frame = page.frameWindow?.frame;
    const limit = frame?.targets.mayNavigate(frame, frame.top) ? frame.top : frame;
    if (frame) return frame.traversal.traverse(frame.top, next, limit.id);
    const entry = firstHistory.entryAt(next);
    if (entry) goToEntry(entry);
  });
}

function requireActive() {
  if (!page.isActive) throw domError('SecurityError', 'The history of a document that is not active cannot be used.');
}

class History {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get length() {
    requireActive();
    const top = page.frameWindow?.frame.top;
    return Math.min(MAX_ENTRIES, top ? top.historyLength : firstHistory.length);
  }

  get state() {
    requireActive();
    return currentState();
  }

  /**
   * @param {unknown} state
   * @param {unknown} _title
   * @param {unknown} [url]
   */
  pushState(state, _title, url = undefined) {
    addState(state, url, false);
  }

  /**
   * @param {unknown} state
   * @param {unknown} _title
   * @param {unknown} [url]
   */
  replaceState(state, _title, url = undefined) {
    addState(state, url, true);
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
  History,
  finalState: () => ({ location: page.url === page.firstUrl ? '' : page.url }),
  goToEntry,
  goToFragment,
  history: new History(INTERNAL),
  isFragmentHere,
};
