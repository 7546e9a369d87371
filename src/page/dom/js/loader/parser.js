'use strict';

// Parses the page, stopping for its scripts, as in https://html.spec.whatwg.org/#scriptEndTag.

const dom = require('native:dom');
const { checkpoint, isStackEmpty } = require('native:engine');
const { reportException } = require('native:host');
const { isParserBudgetSpent, queueTask, renewParserBudget, takesVariant } = require('native:page');
const { parserHooks } = require('../markup.js');
const { changes } = require('../mutation.js');
const { startDocument } = require('../page_document.js');
const { endOfInput, isLoadingResources, sheets } = require('./loading.js');
const { applyAutofocus, markDirty } = require('../rendering.js');
const { page } = require('../state.js');

/** @import { Node, Parser } from 'native:dom' */

/** Chromium ignores `document.write` from scripts that are nested deeper. */
const MAX_WRITE_DEPTH = 21;

/** @type {Parser | undefined} */
let parser;

/** Whether the parser waits for an external script or a style sheet. */
let blocked = false;
let wasBlocked = false;

/** How often it has let other tasks run because its time was up. */
let yields = 0;

/** Whether it has come to any script, and whether it has read nothing since the last. */
let hasMetScript = false;
let followsScript = false;

/** What scripts wrote that is not parsed yet, because of that wait. It comes before the rest of the source. */
let written = '';

/** How many of the parser's scripts are running. Only they may write. */
let scriptDepth = 0;

/** Whether `document.open` has made the parser, and `close` has not been called. Any script may write then. */
let isStreamOpen = false;

/** @type {(html: string, url: string, name: string, encoding: string) => void} */
function parsePage(html, url, name, encoding) {
  page.name = name;
  page.url = page.firstUrl = url;
  page.encoding = encoding;
  parser = dom.createParser(startDocument(), html, parserHooks('page'), null);
  parse(parser);
}

/**
 * Parses until a script blocks, the time is up or the source ends.
 * @param {Parser} source
 * @param {Node | null} [script] one that it had just read when it yielded
 */
function parse(source, script = null) {
  if (source !== parser) return;
  renewParserBudget();
  try {
    while (!blocked && !page.isStopped) {
      if (script === null && followsScript) {
        followsScript = false;
        script = built(dom.resumeParserBriefly(source));
        if (script === null && dom.parserHasContentLeft(source) && yieldsIfLate(source, null)) return;
      }
      if (script === null) {
        script = built(dom.resumeParser(source));
        if (script === null) break;
        if ((hasMetScript || isLoadingResources()) && yieldsIfLate(source, script)) return;
      }
      runScript(script, dom.scriptPosition(source, script));
      [script, hasMetScript, followsScript] = [null, true, true];
    }
  } catch (error) {
    // Scripts report their own errors, so this is one of the parser's limits.
    if (error instanceof Error) error.stack = `${error}\n    at ${page.name}:${dom.parserLine(source)}:1`;
    reportException(error);
  }
  if (!blocked && !page.isStopped && !isStreamOpen)
    finish(source, wasBlocked ? 'blocked' : yields > 0 ? 'yielded' : 'unbroken');
}

/** @type {(source: Parser, parsing: import('./loading.js').Parsing) => void} */
function finish(source, parsing) {
  // A second task of the parser's must find nothing to do.
  parser = undefined;
  endOfInput(parsing, () => {
    built(dom.finishParser(source));
    applyAutofocus();
  });
}

/**
 * Chromium can yield after any token in the body. Scripts can tell the first and the last place between two of them best.
 * @type {(source: Parser, script: Node | null) => boolean}
 */
function yieldsIfLate(source, script) {
  if (!dom.parserHasBody(source) || !isParserBudgetSpent(yields)) return false;
  yields++;
  queueTask(() => parse(source, script), 'parse');
  return true;
}

/**
 * Chromium looks ahead for scripts, so one may have come while the parser waited for something else.
 * @param {string} url
 */
function isPreloaded(url) {
  const hasWaited = wasBlocked || yields > 0;
  return (
    hasWaited && url.startsWith('http') && takesVariant(`the script ${url} has come before the parser needs it`, false)
  );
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
  const prepare = () => require('./scripts.js').prepareParsed(script, position, block, isPreloaded);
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
  const source = /** @type {Parser} */ (parser);
  blocked = wasBlocked = true;
  return (/** @type {() => void} */ run) => {
    const waiting = written;
    blocked = false;
    written = '';
    asParserScript(run);
    parseWritten(waiting);
    if (!blocked && page.program === undefined) queueTask(() => parse(source), 'parse');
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

/** @param {Node} document */
function openStream(document) {
  parser = dom.createParser(document, '', parserHooks('page'), null);
  [isStreamOpen, blocked, wasBlocked, written] = [true, false, false, ''];
}

function closeStream() {
  const source = /** @type {Parser} */ (parser);
  if (!isStreamOpen) return;
  isStreamOpen = false;
  // A parser that is blocked goes on by itself.
  if (blocked) return;
  if (scriptDepth === 0) finish(source, 'closed');
  else queueTask(() => parse(source), 'parse');
}

module.exports = {
  closeStream,
  isInScript: () => scriptDepth > 0,
  isOpen: () => isStreamOpen && !blocked,
  openStream,
  parsePage,
  takesWrites: () => page.currentScript === 'program' || scriptDepth > 0 || isStreamOpen,
  write,
};
