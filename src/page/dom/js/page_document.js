'use strict';

// The window's own document.

const { enableScripts, link, markAsSrcdoc, namedProperties, serialize, stateOf } = require('native:dom');
const { isCompared, noticeAbsentGlobal } = require('native:engine');
const { EventTarget } = require('../../../web/js/event_target.js');
const { Window } = require('../../js/global_scope.js');
const { page } = require('./state.js');
const { createText } = require('./character_data.js');
const { createDocument } = require('./document.js');
const { ownHome } = require('./home.js');
const { createHtmlElement } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/** The names that Chromium's window lacks too. */
const unknownNames = new Set();

/**
 * A name is no element's. In a compared run, sees whether the script counts on a global that renderloop lacks.
 * @param {string} name
 */
function absent(name) {
  const isSuspect = isCompared && !unknownNames.has(name);
  if (isSuspect && !noticeAbsentGlobal(name)) unknownNames.add(name);
  return null;
}

/**
 * A window's frames are its properties, by index and by name, and so are its elements, by id or name.
 * @param {string | symbol} name
 */
function namedProperty(name) {
  if (typeof name !== 'string' || name in EventTarget.prototype) return null;
  const frame = page.frameWindow?.viewOf(page.frameWindow.frame.childFor(name));
  return frame ?? require('./named_elements.js').elementOrCollection(pageDocument, name) ?? absent(name);
}

/** Makes the window's document, empty. Only a frame's first, blank document is ever followed by a second. */
function startDocument() {
  const isSecond = page.document !== undefined;
  const document = (page.document = createDocument());
  if (page.runsScripts) enableScripts(document);
  if (page.url.startsWith('about:srcdoc')) markAsSrcdoc(document);
  Object.assign(stateOf(document), { encoding: page.encoding, home: ownHome });
  if (isSecond) Reflect.set(globalThis, 'document', document);
  else
    Object.setPrototypeOf(
      Window.prototype,
      Object.setPrototypeOf(namedProperties(namedProperty), EventTarget.prototype),
    );
  return document;
}

/** @type {(document: Node, program: string) => void} */
function addProgram(document, program) {
  const { body } = require('./document.js').addSkeleton(document);
  const script = createHtmlElement(document, 'script');
  stateOf(script).started = true;
  stateOf(document).program = script;
  link(script, createText(document, program), null);
  link(body, script, null);
}

/**
 * A blank frame, and a program that is only a script, get their documents on first use.
 * @returns {Node}
 */
function pageDocument() {
  if (page.document !== undefined) return page.document;
  const document = startDocument();
  if (page.program === undefined) require('./markup.js').parseInto(document, '', null);
  else addProgram(document, page.program);
  if (isCompared) page.blankMarkup = serialize(document, false);
  return document;
}

module.exports = {
  pageDocument,
  startDocument,
  get document() {
    return pageDocument();
  },
};
