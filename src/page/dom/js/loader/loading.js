'use strict';

// From the end of the HTML to `load`, as in https://html.spec.whatwg.org/#the-end.

const { timestamp } = require('native:host');
const { eventsLoaded, isMainWindow, loaded, queueTask, takesVariant } = require('native:page');
const { page } = require('../state.js');

/**
 * A script whose turn may come before it has arrived. `run` is set once it has.
 * @typedef {{ run?: () => void }} Pending
 */

/** @typedef {'unbroken' | 'yielded' | 'blocked' | 'closed'} Parsing What has happened to the parser on its way. */

/** A program that is one script cannot tell when its document ends without one of these. */
const LOADING_WORDS = /load|readyState|pageshow|timing|navigation/i;

/** @type {Pending[]} */
const deferred = [];
let deferredDone = 0;

/** What `load` still waits for. The parser is one. */
let delays = 1;
let awaitsParser = true;

/** Whether anything could hear an event. If not, neither the DOM nor the event classes need be loaded for it. */
function isHeard(/** @type {string} */ type) {
  if (page.document !== undefined) return true;
  return eventsLoaded() && require('../../../../web/js/listeners.js').listenersOf(globalThis, type).length > 0;
}

/** @param {string} type */
function announce(type) {
  if (isHeard(type)) require('./page_events.js').firePageEvent(type);
}

/** @type {(type: string, milestone: string) => void} */
function announceTimed(type, milestone) {
  page.milestones[`${milestone}Start`] = timestamp();
  announce(type);
  page.milestones[`${milestone}End`] = timestamp();
}

/** @type {(readyState: string, milestone: string) => void} */
function setReadyState(readyState, milestone) {
  page.milestones[milestone] = timestamp();
  page.readyState = readyState;
  announce('readystatechange');
}

/**
 * Whether the parser ends the document in its last task. Chromium's does if it has heard that no more HTML will come,
 * and has never been blocked. That news is usually behind what the scripts of its first task have queued.
 * @param {Parsing} parsing
 */
function endsAtOnce(parsing) {
  if (parsing === 'closed') return true;
  if (parsing === 'yielded') return !takesVariant('the parser hears late that the HTML has ended', false);
  if (parsing === 'blocked' || (page.program !== undefined && !LOADING_WORDS.test(page.program))) return false;
  return takesVariant('the parser hears early that the HTML has ended', true);
}

/**
 * Ends the document, usually in a task of its own.
 * @param {Parsing} parsing
 * @param {() => void} [closeElements]
 */
function endOfInput(parsing, closeElements) {
  const end = () => {
    if (page.isStopped) return;
    closeElements?.();
    setReadyState('interactive', 'domInteractive');
    runDeferred();
  };
  if (endsAtOnce(parsing)) end();
  else queueTask(end, 'end-parse');
}

/** Reserves a turn among the deferred scripts. Returns the function to call when the script has arrived. */
function defer() {
  /** @type {Pending} */
  const pending = {};
  deferred.push(pending);
  return (/** @type {() => void} */ run) => {
    pending.run = run;
    if (page.readyState === 'interactive' && deferred[deferredDone] === pending) runDeferred();
  };
}

function runDeferred() {
  for (; deferredDone < deferred.length; deferredDone++) {
    const { run } = deferred[deferredDone];
    if (!run || page.isStopped) return;
    run();
  }
  if (page.isStopped) return;
  deferred.length = 0;
  announceTimed('DOMContentLoaded', 'domContentLoadedEvent');
  page.fragment ||= page.firstUrl.split('#')[1] ?? '';
  delays--;
  awaitsParser = false;
  completeIfIdle();
}

/** For a document that is written anew. */
function restartLoading() {
  if (!awaitsParser) delays++;
  [awaitsParser, deferredDone, deferred.length] = [true, 0, 0];
}

/** While the parser works: whether `load` waits for anything else. */
function isLoadingResources() {
  return delays > 1;
}

/** Holds back `load` until the returned function is called. It then fires in a task, or at once for a frame's sake. */
function delayLoad() {
  delays++;
  return (atOnce = false) => {
    if (--delays > 0 || page.readyState === 'complete') return;
    if (atOnce) completeIfIdle();
    else queueTask(completeIfIdle, 'load');
  };
}

/** How many of the page's own style sheets are on their way, and the script that waits for them. */
const sheets = { pending: 0, waiter: /** @type {(() => void) | undefined} */ (undefined) };

/** Holds back the parser's scripts until the returned function is called. */
function delayScripts() {
  sheets.pending++;
  return () => {
    const { waiter } = sheets;
    if (--sheets.pending > 0) return;
    sheets.waiter = undefined;
    waiter?.();
  };
}

function completeIfIdle() {
  if (delays > 0 || page.readyState === 'complete' || page.isStopped) return;
  const frame = isMainWindow ? undefined : page.frameWindow.frame;
  setReadyState('complete', 'domComplete');
  if (frame?.isMain ?? true) loaded();
  announceTimed('load', 'loadEvent');
  frame?.announceLoad();
  announce('pageshow');
  page.hasLoaded = true;
  frame?.finishLoading();
}

/** A document that is still loading gets no further once it sets out for another. */
function stopLoading() {
  if (page.readyState === 'complete') return;
  page.isStopped = true;
  setReadyState('complete', 'domComplete');
}

/** Until a document has loaded, a script that navigates it replaces its entry in the history, unless the user has acted. */
function isTooEarlyForEntry() {
  return !page.hasLoaded && !require('../../../js/user_activation.js').present().isActive;
}

module.exports = {
  announce,
  defer,
  delayLoad,
  delayScripts,
  endOfInput,
  isLoadingResources,
  isTooEarlyForEntry,
  restartLoading,
  sheets,
  stopLoading,
};
