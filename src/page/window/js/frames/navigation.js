'use strict';

// Brings a frame a new document: https://html.spec.whatwg.org/#navigate. The page's own is the main frame.

const { getAttribute } = require('native:dom');
const { isCompared, noteUnsupported } = require('native:engine');
const { isClosing } = require('native:page');
const { renderer, report, siteOf } = require('native:sites');
const { withoutFragment } = require('../../../../web/js/fetch/http.js');
const { contentOf, needsFetching, programAsContent, unfiled } = require('./content.js');
const { NO_SANDBOX, OWN_SITE, PAGE_ORIGIN, newOpaqueOrigin, originFor, sandboxFor } = require('./origins.js');
const { referrerFor } = require('./referrer.js');
const { isRefused, refuse } = require('./refusals.js');
const { replaceWindow } = require('./views.js');

/** @import { Frame } from 'native:iframes' */
/** @import { Entry } from '../session_history.js' */
/** @import { Content } from './content.js' */
/** @import { Origin, Sandbox } from './origins.js' */

/**
 * @typedef {object} Request
 * @property {string} url
 * @property {Initiator} initiator
 * @property {'push' | 'replace' | 'reload' | 'traverse'} history
 * @property {'link' | 'form' | 'browser'} [cause] Absent for `location` and the like.
 * @property {string} [referrerPolicy]
 * @property {string} [srcdoc]
 * @property {Uint8Array<ArrayBuffer>} [body] For a POST.
 * @property {Entry} [entry] Where a traversal leads.
 * @property {Sandbox} [sandbox] The new document's, once the renderer that has the frame's element has looked.
 */

/**
 * The document that asks for a navigation, as it was then. Its site is given if it is in another renderer. A `srcdoc`
 * document has the URL of its parent as its `referrer`.
 * @typedef {{ origin: Origin, url: string, baseUrl: string, referrer?: string, site?: string }} Initiator
 */

/** @type {Initiator} */
const FIRST_VISIT = { origin: PAGE_ORIGIN, url: '', baseUrl: 'about:blank' };

/** @type {(frame: Frame, name: string) => string | null} */
const attributeOf = ({ element }, name) => element && getAttribute(element, name);

const handing = () => require('./hand_over.js');

/** @param {Frame} frame */
function nextSandboxOf(frame) {
  return frame.element ? sandboxFor(attributeOf(frame, 'sandbox'), (frame.parent ?? frame).sandbox) : undefined;
}

/**
 * Chromium lets a page embed itself once, and no deeper.
 * @type {(frame: Frame, url: string) => boolean}
 */
function isRecursive(frame, url) {
  const hasUrl = (/** @type {Frame} */ { window }) => withoutFragment(window.describe().url) === withoutFragment(url);
  return !url.startsWith('about:') && frame.ancestors().filter(hasUrl).length > 1;
}

/** Whether such a navigation gets an entry even before `load`. */
const alwaysAdds = (/** @type {Request['cause']} */ cause) => cause === 'link' || cause === 'browser';

/** @param {Frame} frame */
function canLeave(frame) {
  return frame.isAttached && !frame.isUnloading && !frame.isClosing && !(frame.isMain && isClosing());
}

/** @type {(frame: Frame, request: Request) => boolean} */
function staysInDocument(frame, { url, history, body }) {
  return (history === 'push' || history === 'replace') && body === undefined && frame.window.isFragmentHere(url);
}

/** @type {(frame: Frame, request: Request) => void} */
function navigate(frame, request) {
  const { url, history, cause } = request;
  if (!canLeave(frame)) return;
  if (frame.remote) return handing().navigateRemote(frame, { sandbox: nextSandboxOf(frame), ...request });
  if (url.startsWith('javascript:')) return runScriptUrl(frame, request);
  if (staysInDocument(frame, request)) return frame.window.goToFragment(url, history === 'replace', alwaysAdds(cause));
  if (!isRefused(frame, request) && !isRecursive(frame, url)) leave(frame, withHistorySettled(frame, request));
}

/**
 * A form's navigation starts in a task, unless another has been asked for by then.
 * @type {(frame: Frame, request: Request, from: Frame) => void}
 */
function plan(frame, asked, from) {
  const isAtOnce = frame.remote || asked.url.startsWith('javascript:') || staysInDocument(frame, asked);
  if (isAtOnce) return navigate(frame, asked);
  if (!canLeave(frame) || isRefused(frame, asked) || isRecursive(frame, asked.url)) return;
  const request = withHistorySettled(frame, asked);
  begin(frame, request);
  if (from === frame) frame.window.stopLoading();
  frame.window.queueSubmission(() => {
    if (frame.pending === request && canLeave(frame)) leave(frame, request);
  });
}

/**
 * Not every navigation that asks for a new entry gets one.
 * @type {(frame: Frame, request: Request) => Request}
 */
function withHistorySettled(frame, request) {
  const { url, history, cause, body } = request;
  if (history !== 'push') return request;
  const replaces =
    (!frame.hasCommitted && !frame.isMain) ||
    (url === frame.window.describe().url && body === undefined) ||
    (!alwaysAdds(cause) && frame.window.isTooEarlyForEntry());
  return replaces ? { ...request, history: 'replace' } : request;
}

/** @type {(frame: Frame, isByUser: boolean) => void} */
function reload(frame, isByUser) {
  if (!isByUser && frame.isAwaitingFirstDocument && frame.pending) return;
  const here = frame.window.describe();
  const { srcdoc, initiator: original = FIRST_VISIT } = frame.history.current.source;
  const initiator = isByUser || (here.url.startsWith('about:') && frame.hasCommitted) ? original : here;
  // A tab that has crashed starts again from a blank document.
  const { url } = frame.isAwaitingFirstDocument ? frame.history.current : here;
  navigate(frame, { url, history: 'reload', srcdoc, initiator, cause: isByUser ? 'browser' : undefined });
}

/**
 * The user has typed a URL.
 * @type {(top: Frame, url: string) => void}
 */
function visit(top, url) {
  if (url.startsWith('javascript:')) return refuse(top, url, 'a javascript: URL in the address bar');
  const initiator = { ...FIRST_VISIT, origin: newOpaqueOrigin() };
  navigate(top, { url, history: 'push', initiator, cause: 'browser' });
}

/**
 * Moves through a frame's own entries, from where an earlier move is heading. Returns false if they end before that.
 * @type {(frame: Frame, distance: number) => boolean}
 */
function moveBy(frame, distance) {
  const entry = frame.history.entryAt(distance, frame.pending?.entry);
  if (entry === undefined) return false;
  if (entry.source === frame.history.current.source && !frame.isAwaitingFirstDocument) {
    abandon(frame);
    if (entry !== frame.history.current) frame.window.goToEntry(entry);
  } else {
    const { srcdoc, referrerPolicy, initiator = FIRST_VISIT } = entry.source;
    navigate(frame, {
      url: entry.url,
      history: 'traverse',
      entry,
      srcdoc,
      referrerPolicy,
      initiator,
      cause: 'browser',
    });
  }
  return true;
}

/** @type {(frame: Frame, request: Request) => void} */
function leave(frame, request) {
  frame.navigationCount++;
  frame.announceLeaving();
  if (!frame.isAttached) return;
  const { url, body, entry, cause } = request;
  const sandbox = nextSandboxOf(frame) ?? request.sandbox ?? frame.sandbox;
  begin(frame, request);
  // Only the renderer that made a blob can read it.
  const blobSite = (url.startsWith('blob:') && siteOf(url)) || OWN_SITE;
  if (blobSite !== OWN_SITE) {
    if (unload(frame)) handing().handOver(frame, `${blobSite}`, { ...request, sandbox }, {});
    return;
  }
  if (cause !== 'browser') frame.window.stopLoading();
  frame.window.fetchDocument(needsFetching(frame, url) ? url : undefined, body, (answer) => {
    if (frame.pending !== request || !canLeave(frame)) return;
    // A `pushState` may have dropped the entry meanwhile.
    const content = entry && !frame.history.has(entry) ? undefined : contentOf(frame, request, answer);
    if (content === undefined) abandon(frame);
    else commit(frame, request, content, sandbox);
  });
}

/**
 * The last navigation that is started wins.
 * @type {(frame: Frame, request: Request) => void}
 */
function begin(frame, request) {
  frame.pending = request;
  const isLazy = attributeOf(frame, 'loading')?.toLowerCase() === 'lazy';
  if (!isLazy || !request.url.startsWith('http')) frame.delayParent();
}

/** @param {Frame} frame */
function abandon(frame) {
  frame.pending = undefined;
  frame.window.stayAsIs();
  frame.finishLoading();
}

/** @type {(frame: Frame, request: Request) => void} */
function updateHistory(frame, { url, history, initiator, srcdoc, body, entry, referrerPolicy }) {
  if (entry !== undefined) {
    const { chromiumKeeps } = entry.source;
    if (chromiumKeeps) noteUnsupported(`renderloop loads a page afresh on going back or forward, ${chromiumKeeps}`);
    frame.history.moveTo(entry);
    return;
  }
  // The copy belongs to this realm, and so does not keep the initiator's alive.
  const source = { initiator: { ...initiator }, srcdoc, referrerPolicy };
  if (history === 'reload') {
    Object.assign(frame.history.current.source, source);
  } else {
    frame.history.addDocument(url, source, body !== undefined, history === 'replace');
    if (history === 'push') frame.traversal.noteEntryOf(frame, true);
  }
}

/**
 * Returns whether the frame is still there.
 * @param {Frame} frame
 */
function unload(frame) {
  if (!frame.isAwaitingFirstDocument) frame.history.current.source.chromiumKeeps = frame.window.whatChromiumKeeps();
  // The hang monitor watches over these events, since whoever navigates waits for them.
  const isHeard =
    renderer && frame.subtree().some((it) => !it.remote && require('./replica.js').stateOf(it).hearsUnload);
  if (isHeard) report({ Unloading: true });
  frame.unload();
  if (isHeard) report({ Unloading: false });
  return frame.isAttached;
}

/** @type {(frame: Frame, request: Request, content: Content, sandbox: Sandbox) => void} */
function commit(frame, request, content, sandbox) {
  const { url, initiator } = request;
  const { isHidden } = frame;
  if (!unload(frame)) return;
  const origin = content.origin ?? originFor(url, initiator.origin, sandbox);
  // An error page stays where it is. A document with no origin goes by its URL, or else by who asked for it.
  const site = content.origin ? OWN_SITE : (siteOf(origin.text) ?? siteOf(url) ?? initiator.site ?? OWN_SITE);
  if (site === OWN_SITE) show(frame, { ...request, sandbox }, { ...content, origin }, isHidden);
  else handing().handOver(frame, `${site}`, { ...request, sandbox }, { content, origin: origin.text });
}

/**
 * Goes on with a navigation that another renderer has begun.
 * @type {(frame: Frame, request: Request, content: Content) => void}
 */
function arrive(frame, request, content) {
  const origin = originFor(request.url, request.initiator.origin, request.sandbox ?? NO_SANDBOX);
  if (frame.parent?.remote) frame.delayParent();
  show(frame, request, { ...content, origin }, frame.isHidden);
}

/** @param {Frame} frame */
function showFirstPage(frame) {
  arrive(frame, { url: frame.firstUrl, initiator: FIRST_VISIT, history: 'replace' }, programAsContent());
}

/** @type {(frame: Frame, request: Request, content: Content & { origin: Origin }, isHidden: boolean) => void} */
function show(frame, request, { origin, ...content }, isHidden) {
  const { url, initiator, history, sandbox = NO_SANDBOX } = request;
  if (isCompared && sandbox.allowsScripts && !sandbox.keepsOrigin) {
    noteUnsupported("renderloop runs a sandboxed iframe on its page's loop, where Chromium gives it another process");
  }
  const keepsWindow = frame.isAwaitingFirstDocument && origin === frame.window.origin;
  Object.assign(frame, { pending: undefined, isAwaitingFirstDocument: false, hasCommitted: true, sandbox });
  if (!keepsWindow) replaceWindow(frame, origin);
  updateHistory(frame, request);
  const baseUrl = url.startsWith('about:') ? initiator.baseUrl : url;
  const type = history === 'reload' ? 'reload' : history === 'traverse' ? 'back_forward' : 'navigate';
  frame.window.showDocument({ ...content, url, baseUrl, referrer: referrerFor(request), type, isHidden });
}

/**
 * If the script gives a string, that is the frame's next document.
 * @type {(frame: Frame, request: Request) => void}
 */
function runScriptUrl(frame, request) {
  const { window } = frame;
  const mayRun = request.initiator.origin === window.origin && frame.sandbox.allowsScripts;
  const isFirst = frame.isAwaitingFirstDocument && frame.pending === undefined;
  if (isFirst) begin(frame, request);
  if (!mayRun && !isFirst) return;
  window.runScriptUrl(mayRun ? request.url : 'javascript:', (result) => {
    if (frame.isMain || window !== frame.window || !frame.isAttached) return;
    if (typeof result === 'string') {
      const here = window.describe();
      frame.delayParent();
      commit(
        frame,
        { url: here.url, initiator: here, history: 'replace' },
        unfiled('javascript:', result),
        frame.sandbox,
      );
    } else if (frame.pending === request) {
      frame.announceLoad();
      if (frame.pending === request) abandon(frame);
    }
  });
}

module.exports = { arrive, moveBy, navigate, plan, reload, showFirstPage, visit };
