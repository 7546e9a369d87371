'use strict';

// The iframe element, which has a frame while it is in a window's document: https://html.spec.whatwg.org/#the-iframe-element.

const { documentOf, firstChildOf, getAttribute, isConnected, peekState, stateOf, tagOf } = require('native:dom');
const { homeOf } = require('./home.js');
const { changeAttribute, listeners } = require('./mutation.js');
const { resolveUrl } = require('./resolve_url.js');
const { select } = require('./selectors.js');
const { page } = require('./state.js');

/** @import { Node } from 'native:dom' */
/** @import { Frame } from 'host:frames' */

const frames = () => require('host:frames');

/** @type {(element: Node) => Frame | undefined} */
function frameOf(element) {
  const frame = peekState(element)?.frame;
  return frame?.isAttached ? frame : undefined;
}

/** @param {Node} element */
function urlOf(element) {
  const address = getAttribute(element, 'src')?.trim();
  return (address && resolveUrl(address)) || 'about:blank';
}

/** @type {(element: Node, frame: Frame) => void} */
function load(element, frame) {
  const srcdoc = getAttribute(element, 'srcdoc');
  if (srcdoc === null) frames().send(frame, urlOf(element), 'push');
  else frames().send(frame, 'about:srcdoc', 'push', srcdoc);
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
  const url = getAttribute(element, 'srcdoc') === null ? urlOf(element) : '';
  if (/^about:blank(?:$|[?#])/.test(url)) frames().showBlank(frame, url);
  else load(element, frame);
}

/** @type {(element: Node, name: string) => void} */
function sourceChanged(element, name) {
  const frame = frameOf(element);
  if (frame && (name === 'srcdoc' || getAttribute(element, 'srcdoc') === null)) load(element, frame);
}

/**
 * Ends the frames in a subtree that is about to leave its document. Unless quietly, that runs their last listeners.
 * @type {(root: Node, which: 'with root' | 'below root', isQuiet?: boolean) => void}
 */
function unloadInside(root, which, isQuiet = false) {
  if (!isConnected(root)) return;
  const inside = firstChildOf(root) === null ? [] : select(root, 'iframe');
  for (const element of which === 'with root' && tagOf(root).html === 'iframe' ? [root, ...inside] : inside) {
    frameOf(element)?.detach(isQuiet);
  }
}

/** @type {(element: Node) => typeof import('host:frames')} */
const framesOf = (element) => homeOf(element).load('host:frames');

const IFrame = {
  get contentWindow() {
    const frame = frameOf(this);
    return frame ? framesOf(this).viewOf(frame) : null;
  },
  get contentDocument() {
    const frame = frameOf(this);
    return frame ? framesOf(this).documentOf(frame) : null;
  },
  get sandbox() {
    return (stateOf(this).sandbox ??= require('./token_list.js').tokenList(this, 'sandbox'));
  },
  set sandbox(value) {
    changeAttribute(this, 'sandbox', `${value}`);
  },
};

module.exports = { IFrame, connected, sourceChanged };
