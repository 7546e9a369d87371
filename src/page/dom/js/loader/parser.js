'use strict';

// Parses the page, stopping for its scripts, as in https://html.spec.whatwg.org/#scriptEndTag.

const dom = require('native:dom');
const { checkpoint, isStackEmpty } = require('native:engine');
const { reportException } = require('native:host');
const { queueTask } = require('native:page');
const { unsupported } = require('../../../../web/js/webidl.js');
const { parserHooks } = require('../markup.js');
const { changes } = require('../mutation.js');
const { startDocument } = require('../page_document.js');
const { endOfInput, sheets } = require('./loading.js');
const { applyAutofocus, markDirty } = require('../rendering.js');
const { page } = require('../state.js');

/** @import { Node, Parser } from 'native:dom' */

/** Chromium ignores `document.write` from scripts that are nested deeper. */
const MAX_WRITE_DEPTH = 21;

/** @type {Parser | undefined} */
let parser;

/** Whether the parser waits for an external script or a style sheet. */
let blocked = false;

/** What scripts wrote that is not parsed yet, because of that wait. It comes before the rest of the source. */
let written = '';

/** How many of the parser's scripts are running. Only they may write. */
let scriptDepth = 0;

/** @type {(html: string, url: string, name: string, encoding: string) => void} */
function parsePage(html, url, name, encoding) {
  page.name = name;
  page.url = page.firstUrl = url;
  page.encoding = encoding;
  parser = dom.createParser(startDocument(), html, parserHooks('page'), null);
  parse(parser);
}

/**
 * Parses until a script blocks or the source ends.
 * @param {Parser} source
 */
function parse(source) {
  try {
    while (!blocked) {
      const script = built(dom.resumeParser(source));
      if (script === null) break;
      runScript(script, dom.scriptPosition(source, script));
    }
  } catch (error) {
    // Scripts report their own errors, so this is one of the parser's limits.
    if (error instanceof Error) error.stack = `${error}\n    at ${page.name}:${dom.parserLine(source)}:1`;
    reportException(error);
  }
  if (blocked) return;
  endOfInput(() => {
    built(dom.finishParser(source));
    parser = undefined;
    applyAutofocus();
  });
}

/**
 * Notes that the parser changed the document.
 * @type {<T>(result: T) => T}
 */
function built(result) {
  changes.elements++;
  markDirty();
  return result;
}

/** @type {(script: Node, position?: [number, number]) => void} */
function runScript(script, position) {
  if (isStackEmpty()) checkpoint();
  const prepare = () => require('./scripts.js').prepareParsed(script, position, block);
  if (sheets.pending === 0) return asParserScript(prepare);
  const resume = block();
  sheets.waiter = () => resume(prepare);
}

/** @param {() => void} run */
function asParserScript(run) {
  scriptDepth++;
  try {
    run();
  } finally {
    scriptDepth--;
  }
}

/** Stops the parser. Returns the function to call when the script that it waits for has arrived. */
function block() {
  blocked = true;
  return (/** @type {() => void} */ run) => {
    const waiting = written;
    blocked = false;
    written = '';
    asParserScript(run);
    parseWritten(waiting);
    if (!blocked && page.program === undefined) queueTask(() => parse(/** @type {Parser} */ (parser)), 'parse');
  };
}

/** @param {string} html */
function parseWritten(html) {
  while (html !== '' && !blocked) {
    const [script, rest] = built(dom.writeToParser(/** @type {Parser} */ (parser), html));
    html = rest;
    if (script !== null) runScript(script);
  }
  written += html;
}

/**
 * `document.write`.
 * @param {string} html
 */
function write(html) {
  if (page.currentScript === 'program') return writeAfterProgram(html);
  if (scriptDepth === 0) throw unsupported('document.write() anywhere but in a script that the parser runs');
  if (scriptDepth <= MAX_WRITE_DEPTH) parseWritten(html);
}

/**
 * A program has no HTML to parse, so its first write makes a parser that goes on in the body.
 * @param {string} html
 */
function writeAfterProgram(html) {
  const body = /** @type {Node} */ (require('../document.js').bodyOf(/** @type {Node} */ (page.document)));
  parser ??= dom.createParser(body, '', parserHooks('page'), body);
  parseWritten(html);
}

module.exports = { parsePage, write };
