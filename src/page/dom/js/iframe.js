'use strict';

// The iframe element, and the older `frame`. Each has a frame while it is in a window's document:
// https://html.spec.whatwg.org/#the-iframe-element.

const { documentOf, firstChildOf, getAttribute, isConnected, peekState, stateOf, tagOf } = require('native:dom');
const { noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { homeOf } = require('./home.js');
const { changeAttribute, listeners } = require('./mutation.js');
const { resolveUrl } = require('./resolve_url.js');
const { select } = require('./selectors.js');
const { page } = require('./state.js');

/** @import { Node } from 'native:dom' */
/** @import { Frame } from 'host:frames' */

/** Those that Chromium knows. */
const SANDBOX_TOKENS =
  `downloads forms modals orientation-lock pointer-lock popups popups-to-escape-sandbox presentation
  same-origin scripts storage-access-by-user-activation top-navigation top-navigation-by-user-activation
  top-navigation-to-custom-protocols`
    .split(/\s+/)
    .map((name) => `allow-${name}`);

const frames = () => require('host:frames');

/** @type {(element: Node) => Frame | undefined} */
function frameOf(element) {
  const frame = peekState(element)?.frame;
  return frame?.isAttached ? frame : undefined;
}

/** @param {Node} element */
function srcdocOf(element) {
  return tagOf(element).html === 'iframe' ? (getAttribute(element, 'srcdoc') ?? undefined) : undefined;
}

/** @param {Node} element */
function urlOf(element) {
  const address = getAttribute(element, 'src')?.trim();
  return (address && resolveUrl(address)) || 'about:blank';
}

/** @type {(element: Node, frame: Frame) => void} */
function load(element, frame) {
  const srcdoc = srcdocOf(element);
  const referrerPolicy = getAttribute(element, 'referrerpolicy') ?? undefined;
  frames().send(frame, srcdoc === undefined ? urlOf(element) : 'about:srcdoc', 'push', { srcdoc, referrerPolicy });
}

/**
 * A frame with nothing to fetch has loaded before this returns.
 * @param {Node} element
 */
function connected(element) {
  if (!isConnected(element) || documentOf(element) !== page.document || !page.isActive || frameOf(element)) return;
  listeners.frames ??= { unloadInside };
  const frame = (stateOf(element).frame = frames().createFrame(element));
  if (frame === undefined) return;
  const url = srcdocOf(element) === undefined ? urlOf(element) : '';
  if (/^about:blank(?:$|[?#])/.test(url)) frames().showBlank(frame, url);
  else load(element, frame);
}

/** @type {(element: Node, name: string) => void} */
function sourceChanged(element, name) {
  const frame = frameOf(element);
  if (frame && (name === 'srcdoc' || srcdocOf(element) === undefined)) load(element, frame);
}

/** @type {(element: Node, name: string) => void} */
const nameChanged = (element, name) => frameOf(element)?.renameElement(name);

/**
 * Ends the frames in a subtree that is about to leave its document. Unless quietly, that runs their last listeners.
 * @type {(root: Node, which: 'with root' | 'below root', isQuiet?: boolean) => void}
 */
function unloadInside(root, which, isQuiet = false) {
  if (!isConnected(root)) return;
  const inside = firstChildOf(root) === null ? [] : select(root, 'iframe, frame');
  for (const element of which === 'with root' ? [root, ...inside] : inside) {
    frameOf(element)?.detach(isQuiet);
  }
}

/**
 * `object` and `embed` can hold a document too.
 * @param {Node} element
 */
function refuseOtherContainer(element) {
  const tag = tagOf(element).html;
  if (documentOf(element) !== page.document || !getAttribute(element, tag === 'object' ? 'data' : 'src')) return;
  warn(noteUnsupported(`renderloop does not support loading the content of <${tag}>`));
}

/** @type {(element: Node) => typeof import('host:frames')} */
const framesOf = (element) => homeOf(element).load('host:frames');

const FrameOwner = {
  get contentWindow() {
    const frame = frameOf(this);
    return frame ? framesOf(this).viewOf(frame) : null;
  },
  get contentDocument() {
    const frame = frameOf(this);
    return frame ? framesOf(this).documentOf(frame) : null;
  },
};

const IFrame = {
  // A frame that would show SVG is refused.
  getSVGDocument: () => null,
  get sandbox() {
    return (stateOf(this).sandbox ??= require('./token_list.js').tokenList(this, 'sandbox', SANDBOX_TOKENS));
  },
  set sandbox(value) {
    changeAttribute(this, 'sandbox', `${value}`);
  },
};

module.exports = { FrameOwner, IFrame, connected, nameChanged, refuseOtherContainer, sourceChanged };
