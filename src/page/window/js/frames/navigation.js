'use strict';

// Brings a frame a new document: https://html.spec.whatwg.org/#navigate. The main frame stays with its own.

const { getAttribute } = require('native:dom');
const { isCompared, noteUnsupported } = require('native:engine');
const { decodePage } = require('native:iframes');
const { fail, originOf, warn } = require('native:page');
const { charsetOf, withoutFragment } = require('../../../../web/js/fetch/http.js');
const { isJavaScriptType } = require('../../../net/js/resources.js');
const { isOnPagesSite, newOpaqueOrigin, originFor, sandboxFor } = require('./origins.js');

/** @import { Reply } from 'native:net' */
/** @import { Origin, Sandbox } from './origins.js' */
/** @import { Frame } from 'native:iframes' */

/**
 * @typedef {object} Request
 * @property {string} url
 * @property {Initiator} initiator
 * @property {string} [srcdoc]
 * @property {'push' | 'replace' | 'reload'} history
 */

/**
 * The document that asks for a navigation, as it was then.
 * @typedef {{ origin: Origin, url: string, baseUrl: string }} Initiator
 */

/**
 * @typedef {object} Content
 * @property {string} html
 * @property {string} name What messages call it.
 * @property {string} [encoding]
 * @property {string} [contentType]
 * @property {Origin} [origin] If that does not follow from the request.
 */

const isBlank = (/** @type {string} */ url) => /^about:blank(?:$|[?#])/.test(url);

/** @type {(frame: Frame, name: string) => string | null} */
const attributeOf = ({ element }, name) => element && getAttribute(element, name);

/** @type {(url: string, reason: string) => void} */
function refuse(url, reason) {
  fail(noteUnsupported(`renderloop does not support ${reason}, so ${url.slice(0, 200)} was not loaded.`));
}

/** @type {Map<string, string>} Lines are found by a file's name, so each text that has no file gets a name of its own. */
const names = new Map();

/** @type {(kind: string, html: string) => Content} */
function unfiled(kind, html) {
  const name = names.get(html) ?? `${kind}#${names.size + 1}`;
  if (html !== '') names.set(html, name);
  return { html, name };
}

/**
 * Chromium lets a page embed itself once, and no deeper.
 * @type {(frame: Frame, url: string) => boolean}
 */
function isRecursive(frame, url) {
  let count = 0;
  for (let above = frame.parent; above !== null; above = above.parent) {
    if (withoutFragment(above.window.describe().url) === withoutFragment(url)) count++;
  }
  return count > 1 && !url.startsWith('about:');
}

/** @type {(frame: Frame, request: Request) => void} */
function navigate(frame, request) {
  const { url, history } = request;
  if (!frame.isAttached || frame.isUnloading) return;
  if (url.startsWith('javascript:')) return runScriptUrl(frame, request);
  const current = frame.window.describe().url;
  const staysInDocument =
    history !== 'reload' && url.includes('#') && withoutFragment(url) === withoutFragment(current);
  if (frame.isMain || staysInDocument) return frame.window.navigateHere(url, history === 'replace');
  if (!isOnPagesSite(url))
    return refuse(
      url,
      `${frame.parent ? 'an iframe' : 'a pop-up'} from another site, which needs a renderer of its own`,
    );
  if (isRecursive(frame, url)) return;

  frame.announceLeaving();
  if (!frame.isAttached) return;
  const sandbox = sandboxFor(attributeOf(frame, 'sandbox'), (frame.parent ?? frame).sandbox);
  const addsEntry = history === 'push' && url !== current && frame.committed !== undefined;
  begin(frame, request);
  frame.window.stopLoading();
  frame.window.fetchDocument(url, (answer) => {
    if (frame.pending !== request) return;
    const content = contentOf(frame, request, answer);
    if (content === undefined) return abandon(frame);
    if (addsEntry) frame.top.historyOfChildren++;
    commit(frame, request, content, sandbox);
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
  frame.finishLoading();
}

/**
 * Nothing, if the frame stays as it is.
 * @type {(frame: Frame, request: Request, answer: Reply | string | undefined) => Content | undefined}
 */
function contentOf(frame, { url, srcdoc }, answer) {
  if (srcdoc !== undefined) return unfiled('about:srcdoc', srcdoc);
  if (isBlank(url)) return { html: '', name: url };
  // Chromium shows an error page, which no script can read.
  if (typeof answer !== 'object') return { html: '', name: url, origin: newOpaqueOrigin() };
  if (answer.status === 204 || answer.status === 205) return undefined;
  if (answer.status > 299) warn(`failed to load ${url}: status ${answer.status}`);

  const contentType = answer.contentType.split(';')[0].trim().toLowerCase() || 'text/plain';
  const ownCharset = !url.startsWith('http') && /;\s*charset=/i.test(answer.contentType);
  const fallback = ownCharset ? charsetOf(answer.contentType) : frame.parent?.window.encoding();
  const [text, encoding] = decodePage(answer.body, fallback ?? 'UTF-8');
  const { name } = url.startsWith('data:') ? unfiled('data:', text) : answer;
  if (contentType === 'text/html') return { html: text, name, encoding };
  if (/^text\/(?:plain|css)$|[/+]json$/.test(contentType) || isJavaScriptType(contentType)) {
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return { html: `<pre>\n${escaped}`, name, encoding, contentType };
  }
  return void refuse(url, `${contentType} in an iframe`);
}

/**
 * A document is told where it was opened from, but of another origin's URL only that origin.
 * @type {(initiator: Initiator, url: string) => string}
 */
function referrerFor(initiator, url) {
  if (!initiator.url.startsWith('http') || url.startsWith('data:')) return '';
  const origin = originOf(initiator.url);
  return isBlank(url) || origin === originOf(url) ? withoutFragment(initiator.url) : `${origin}/`;
}

/** @type {(frame: Frame, request: Request, content: Content, sandbox: Sandbox) => void} */
function commit(frame, request, content, sandbox) {
  const { url, initiator } = request;
  frame.unload();
  if (!frame.isAttached) return;
  if (isCompared && sandbox.allowsScripts && !sandbox.keepsOrigin) {
    noteUnsupported("renderloop runs a sandboxed iframe on its page's loop, where Chromium gives it another process");
  }
  const origin = content.origin ?? originFor(url, initiator.origin, sandbox);
  const keepsWindow = frame.isAwaitingFirstDocument && origin === frame.window.origin;
  Object.assign(frame, { pending: undefined, committed: request, isAwaitingFirstDocument: false, sandbox });
  if (!keepsWindow) frame.replaceWindow(origin);
  const baseUrl = url.startsWith('about:') ? initiator.baseUrl : url;
  frame.window.showDocument({ ...content, url, baseUrl, referrer: referrerFor(initiator, url) });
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

module.exports = { navigate };
