'use strict';

// `document.open` and `close`, in a frame: https://html.spec.whatwg.org/#document-open-steps.

const { following, getAttribute, leaveQuirksMode } = require('native:dom');
const { isMainWindow } = require('native:page');
const { listenersOf, removeListener, typesOf } = require('../../../../web/js/listeners.js');
const { unsupported } = require('../../../../web/js/webidl.js');
const { replaceAll } = require('../mutation.js');
const { page } = require('../state.js');
const { restartLoading } = require('./loading.js');
const parser = require('./parser.js');

/** @import { Node } from 'native:dom' */

/** @param {object} target */
function eraseListeners(target) {
  for (const type of typesOf(target)) {
    for (const listener of [...listenersOf(target, type)]) removeListener(target, type, listener);
  }
}

/** @param {Node} document */
function open(document, action = 'document.open()') {
  if (document !== page.document || !page.isActive || isMainWindow) {
    throw unsupported(`${action} on a document that is not an iframe's or a pop-up's`);
  }
  if (parser.isInScript() || page.frameWindow.frame.isUnloading) return;
  if (page.readyState !== 'complete' && !parser.isOpen()) throw unsupported(`${action} while a document is loading`);
  /** @type {Node | null} */
  let node = document;
  for (; node !== null; node = following(node, document)) eraseListeners(node);
  eraseListeners(globalThis);
  replaceAll(document, null);
  leaveQuirksMode(document);
  page.frameWindow.reopen();
  restartLoading();
  parser.openStream(document);
}

/** @type {(document: Node, html: string) => void} */
function write(document, html) {
  if (document !== page.document || !parser.takesWrites()) {
    // A script that was not in the parser's way may not wipe its document.
    const script = document === page.document ? page.currentScript : null;
    if (!isMainWindow && script && getAttribute(/** @type {Node} */ (script), 'src') !== null) return;
    open(document, 'document.write() outside a script that the parser runs,');
  }
  if (parser.takesWrites()) parser.write(html);
}

/** @param {Node} document */
function close(document) {
  if (document === page.document) parser.closeStream();
}

module.exports = { close, open, write };
