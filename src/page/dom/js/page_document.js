'use strict';

// The window's own document.

const { elementById, enableScripts, link, namedProperties, serialize, stateOf } = require('native:dom');
const { isCompared, noticeAbsentGlobal } = require('native:engine');
const { EventTarget } = require('../../../web/js/event_target.js');
const { Window } = require('../../js/global_scope.js');
const { page } = require('./state.js');
const { createText } = require('./character_data.js');
const { createDocument } = require('./document.js');
const { createHtmlElement } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/** The names that Chromium's window lacks too. */
const unknownNames = new Set();

/**
 * A name is no element's id. In a compared run, sees whether the script counts on a global that renderloop lacks.
 * @param {string} name
 */
function absent(name) {
  const isSuspect = isCompared && !unknownNames.has(name) && !(name in EventTarget.prototype);
  if (isSuspect && !noticeAbsentGlobal(name)) unknownNames.add(name);
  return null;
}

/** Makes the page's document, empty, and lets its ids be globals. */
function startDocument() {
  const document = (page.document = createDocument());
  enableScripts(document);
  stateOf(document).encoding = page.encoding;
  const named = namedProperties((name) =>
    typeof name === 'string' ? (elementById(document, name) ?? absent(name)) : null,
  );
  Object.setPrototypeOf(Window.prototype, Object.setPrototypeOf(named, EventTarget.prototype));
  return document;
}

/**
 * A program that is only a script gets its document on first use.
 * @returns {Node}
 */
function pageDocument() {
  if (page.document !== undefined) return page.document;
  const document = startDocument();
  const { body } = require('./document.js').addSkeleton(document);
  const script = createHtmlElement(document, 'script');
  stateOf(script).started = true;
  stateOf(document).program = script;
  link(script, createText(document, page.program ?? ''), null);
  link(body, script, null);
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
