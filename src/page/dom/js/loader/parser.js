'use strict';

// Parses the page, stopping for its scripts, as in https://html.spec.whatwg.org/#scriptEndTag.

const dom = require('native:dom');
const { checkpoint, isStackEmpty } = require('native:engine');
const { reportException } = require('native:host');
const { awaitHtml, expectHtml } = require('native:net');
const { isParserBudgetSpent, queueTask, renewParserBudget, spentParserBudget, takesVariant } = require('native:page');
const { parserHooks } = require('../markup.js');
const { changes } = require('../mutation.js');
const { startDocument } = require('../page_document.js');
const { endOfInput, isLoadingResources, sheets } = require('./loading.js');
const { applyAutofocus, markDirty } = require('../rendering.js');
const { page } = require('../state.js');

/** @import { Node, Parser } from 'native:dom' */

/** Chromium ignores `document.write` from scripts that are nested deeper. */
const MAX_WRITE_DEPTH = 21;

/** What a server sends before it waits for the browser: ten TCP packets, less the headers. The rest can be late. */
const FIRST_FLIGHT_BYTES = 14_000;

/** @type {import('native:net').IncomingBody | undefined} The document's bytes, if a search varies their arrival. */
let incoming;

/** Where in the source the parser last waited for more. */
let waitedAt = 0;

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
  incoming = url.startsWith('http') ? expectHtml(url) : undefined;
  parse(parser);
}

/**
 * Parses until a script blocks, the time is up or the source ends.
 * @param {Parser} source
 * @param {Node | null} [script] one that it had just read when it yielded
 * @param {number} [spent] of its budget, before it waited for more HTML
 */
function parse(source, script = null, spent = 0) {
  if (source !== parser) return;
  renewParserBudget(spent);
  try {
    while (!blocked && !page.isStopped) {
      if (script === null && followsScript) {
        if (waitsForHtml(source, null)) return;
        followsScript = false;
        script = built(dom.resumeParserBriefly(source));
        if (script === null && dom.parserHasContentLeft(source) && yieldsIfLate(source, null)) return;
      }
      if (script === null && incoming && waitedAt === 0) {
        script = built(dom.resumeParserUpTo(source, FIRST_FLIGHT_BYTES));
        if (script === null && waitsForHtml(source, null)) return;
        if (script !== null && couldBeSeen() && yieldsIfLate(source, script)) return;
      }
      if (script === null) {
        script = built(dom.resumeParser(source));
        if (script !== null && couldBeSeen() && yieldsIfLate(source, script)) return;
      }
      if (waitsForHtml(source, script)) return;
      if (script === null) break;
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

/** Whether any task could run a script if the parser stopped now. */
function couldBeSeen() {
  return hasMetScript || isLoadingResources();
}

/**
 * The HTML can stop anywhere, also in the head. Usually the rest is there, and the parser goes on in the very next task.
 * @type {(source: Parser, script: Node | null) => boolean}
 */
function waitsForHtml(source, script) {
  if (incoming === undefined || !couldBeSeen()) return false;
  const offset = dom.parserOffset(source);
  if (offset < FIRST_FLIGHT_BYTES || offset === waitedAt) return false;
  waitedAt = offset;
  const spent = spentParserBudget();
  awaitHtml(incoming, () => parse(source, script, spent));
  return true;
}

/**
 * Chromium can yield after any token in the body. Scripts can tell the first and the last place between two of them best.
 * @type {(source: Parser, script: Node | null) => boolean}
 */
function yieldsIfLate(source, script) {
  // Late HTML gives every order that a yield could.
  if (!dom.parserHasBody(source) || !isParserBudgetSpent(yields, waitedAt === 0)) return false;
  yields++;
  queueTask(() => parse(source, script), 'parse');
  return true;
}

/**
 * Chromium looks ahead for scripts, so one may have come while the parser waited for something else.
 * @param {string} url
 */
function isPreloaded(url) {
  const hasWaited = wasBlocked || yields > 0 || waitedAt > 0;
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
    if (page.isStopped) return;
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
  incoming = undefined;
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
