'use strict';

// When and how a script element runs, as in https://html.spec.whatwg.org/#prepare-the-script-element.

const { documentOf, encodingName, getAttribute, isConnected, stateOf, textOf } = require('native:dom');
const { evaluate, invoke } = require('native:engine');
const { queueTask } = require('native:page');
const { fireSimple } = require('../event_tree.js');
const { defer, delayLoad } = require('./loading.js');
const { resolveUrl } = require('../resolve_url.js');
const { fetchResource, isJavaScriptType, takePreloaded } = require('../../../net/js/resources.js');
const { page } = require('../state.js');

/** @import { Node } from 'native:dom' */
/** @import { Pending } from './loading.js' */
/**
 * Takes the steps that run a script, once it has arrived, and calls them in its turn.
 * @typedef {(run: () => void) => void} Turn
 */

/**
 * Inserted scripts with `async = false`, which keep their order.
 * @type {Pending[]}
 */
const ordered = [];

/** @type {(script: Node, name: string) => boolean} */
const has = (script, name) => getAttribute(script, name) !== null;

/** @param {Node} script */
function typeOf(script) {
  const given = getAttribute(script, 'type');
  const type = given?.trim().toLowerCase() ?? '';
  if (!given || isJavaScriptType(type)) return 'classic';
  return type === 'module' || type === 'importmap' ? type : undefined;
}

/**
 * Whether a script runs as soon as it arrives. One that a script made does, unless told otherwise.
 * @param {Node} script
 */
function isAsync(script) {
  return has(script, 'async') || !stateOf(script).keepsOrder;
}

/** @type {Turn} For a script that has already come. */
const AT_ONCE = (run) => run();

/** @returns {Turn} */
function asSoonAsPossible() {
  const release = delayLoad();
  return (run) =>
    queueTask(() => {
      run();
      release();
    }, 'script');
}

/** @returns {Turn} */
function inOrder() {
  /** @type {Pending} */
  const pending = {};
  const turn = asSoonAsPossible();
  ordered.push(pending);
  return (run) =>
    turn(() => {
      pending.run = run;
      while (ordered[0]?.run) ordered.shift()?.run?.();
    });
}

/**
 * A script that a script inserted, or gave its text or source.
 * @param {Node} script
 */
function prepareInserted(script) {
  if (!stateOf(script).parsing) prepare(script, undefined, () => (isAsync(script) ? asSoonAsPossible() : inOrder()));
}

/**
 * A script whose end tag the parser has just read.
 * @param {Node} script
 * @param {[number, number] | undefined} position where its text starts in the page's file
 * @param {() => Turn} blockParser
 * @param {(url: string) => boolean} isPreloaded
 */
function prepareParsed(script, position, blockParser, isPreloaded) {
  stateOf(script).parsing = false;
  prepare(script, position, (type, url) => {
    if (has(script, 'async')) return asSoonAsPossible();
    if (type === 'module' || has(script, 'defer')) return defer();
    return position && url && isPreloaded(url) ? AT_ONCE : blockParser();
  });
}

/** @type {(script: Node, position: [number, number] | undefined, takeTurn: (type: string, url?: string) => Turn) => void} */
function prepare(script, position, takeTurn) {
  const state = stateOf(script);
  if (state.started || !isConnected(script)) return;
  const [source, text, type] = [getAttribute(script, 'src'), textOf(script), typeOf(script)];
  if ((source === null && text === '') || type === undefined) return;
  state.started = true;
  if (documentOf(script) !== page.document || !page.runsScripts || (type === 'classic' && has(script, 'nomodule')))
    return;

  if (source !== null) {
    const url = source.trim() === '' || type === 'importmap' ? undefined : resolveUrl(source);
    if (url === undefined) queueTask(() => fireSimple(script, 'error'), 'script');
    else (type === 'module' ? fetchModule : fetchClassic)(script, url, takeTurn(type, url));
    return;
  }
  const [line, column] = position ?? [1, 1];
  const file = position ? page.name : '<inserted script>';
  if (type === 'classic') runAs(script, () => invoke(evaluate, undefined, file, text, line, column));
  else if (type === 'importmap') invoke(require('../../../js/import_map.js').addImportMap, undefined, text);
  else
    runModuleIn(
      takeTurn(type),
      script,
      require('../../../js/modules.js').addInlineModule({ text, file, line, column }),
    );
}

/** @type {(script: Node | null, run: () => void) => void} */
function runAs(script, run) {
  const outer = page.currentScript;
  page.currentScript = script;
  run();
  page.currentScript = outer;
}

/**
 * The encoding of a classic script that names none itself. Chromium takes a label that it does not know for Latin-1.
 * @param {Node} script
 */
function expectedEncoding(script) {
  const label = getAttribute(script, 'charset');
  return label ? (encodingName(label) ?? 'windows-1252') : page.encoding;
}

/**
 * The encoding that a `data:` or `blob:` URL names. A file names none: the UTF-8 in its type is only our default.
 * @type {(url: string, contentType: string) => string | undefined}
 */
function ownEncoding(url, contentType) {
  if (!/^(?:data|blob):/.test(url) || !/;\s*charset=/i.test(contentType)) return undefined;
  return encodingName(require('../../../../web/js/fetch/http.js').charsetOf(contentType));
}

/** @type {(script: Node, url: string, turn: Turn) => void} */
function fetchClassic(script, url, turn) {
  const expected = expectedEncoding(script);
  (turn === AT_ONCE ? takePreloaded : fetchResource)(url, (reply) =>
    turn(() => {
      if (reply) {
        const text = require('native:text').decode(reply.body, ownEncoding(url, reply.contentType) ?? expected);
        runAs(script, () => invoke(evaluate, undefined, reply.name, text));
      }
      fireSimple(script, reply ? 'load' : 'error');
    }),
  );
}

/** @type {(script: Node, url: string, turn: Turn) => void} */
function fetchModule(script, url, turn) {
  runModuleIn(turn, script, url, true);
}

/** @type {(turn: Turn, script: Node, name: string, external?: boolean) => void} */
function runModuleIn(turn, script, name, external = false) {
  const { fetchGraph, runModule } = require('../../../js/modules.js');
  fetchGraph(name, undefined, (failure) =>
    turn(() => {
      if (!failure) runAs(null, () => runModule(name));
      if (failure || external) fireSimple(script, failure ? 'error' : 'load');
    }),
  );
}

module.exports = { isAsync, prepareInserted, prepareParsed };
