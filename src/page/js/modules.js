'use strict';

// The module map of a page or worker, and the engine's hooks into it. A graph is fetched whole before any of it runs.

const { invoke, markHandled, then } = require('native:engine');
const { queueTask, reportException } = require('native:host');
const { evaluateModule, staticImports } = require('native:modules');
const { baseUrl } = require('native:net');
const { warn } = require('native:page');
const { resolveSpecifier } = require('./import_map.js');
const { fetchResource, isJavaScriptType, urlsByName } = require('../net/js/resources.js');

/** @typedef {{ text: string, file: string, line?: number, column?: number }} Source */

/**
 * @typedef {object} Entry
 * @property {string} url What the module's own imports are relative to.
 * @property {(() => void)[]} [waiting] Present until the fetch ends.
 * @property {Source} [source] Absent if it failed.
 * @property {{ specifier: string, type?: string }[]} [imports]
 */

/** @type {Map<string, Entry>} */
const entries = new Map();

/** @type {(name: string, type?: string) => string} */
const keyOf = (name, type) => (type ? `${type} ${name}` : name);

/** @type {(contentType: string, type?: string) => boolean} */
function suits(contentType, type) {
  const mimeType = contentType.split(';')[0].trim().toLowerCase();
  return type ? type === 'json' && /[/+]json$/.test(mimeType) : isJavaScriptType(mimeType);
}

/** @type {(url: string, type?: string) => Entry} */
function entryFor(url, type) {
  const known = entries.get(keyOf(url, type));
  if (known) return known;
  /** @type {(() => void)[]} */
  const waiting = [];
  /** @type {Entry} */
  const entry = { url, waiting };
  entries.set(keyOf(url, type), entry);
  fetchResource(url, (resource) => {
    if (resource && suits(resource.contentType, type))
      entry.source = { text: require('native:text').decode(resource.body), file: resource.name };
    else if (resource) warn(`${url} is ${resource.contentType}, not a ${type ?? 'JavaScript'} module`);
    entry.waiting = undefined;
    for (const resume of waiting) resume();
  });
  return entry;
}

/**
 * Enters the text of a script element in the map, and returns its name there.
 * @param {Source} source
 */
function addInlineModule(source) {
  const name = `inline-module:${entries.size}`;
  entries.set(name, { url: baseUrl(), source });
  return name;
}

/**
 * Fetches a module and all that it imports. Calls back in a later task, with the URL that failed, if one did.
 * @type {(root: string, rootType: string | undefined, done: (failure?: string) => void) => void}
 */
function fetchGraph(root, rootType, done) {
  const seen = new Set();
  /** @type {string | undefined} */
  let failure;
  let unfinished = 0;

  /** @type {(name: string, type?: string) => void} */
  function visit(name, type) {
    if (seen.has(keyOf(name, type))) return;
    seen.add(keyOf(name, type));
    unfinished++;
    const entry = entryFor(name, type);
    const arrived = () => {
      if (!entry.source) failure ??= name;
      else if (!type) visitImports(name, (entry.imports ??= staticImports(entry.source.text)));
      if (--unfinished === 0) done(failure);
    };
    if (entry.waiting) entry.waiting.push(arrived);
    else queueTask(arrived);
  }

  /** @type {(referrer: string, imports: NonNullable<Entry['imports']>) => void} */
  function visitImports(referrer, imports) {
    for (const { specifier, type } of imports) {
      const name = resolveSpecifier(specifier, urlOf(referrer));
      // Linking reports a specifier that leads nowhere.
      if (name !== undefined) visit(name, type);
    }
  }

  visit(root, rootType);
}

/**
 * Evaluates a graph that has been fetched, and reports what it throws.
 * @param {string} name
 */
function runModule(name) {
  invoke(() => then(evaluateModule(name).promise, () => {}, reportException), undefined);
}

/**
 * Runs a program that is one module, as a page would after parsing. `turn` runs it at that time.
 * @type {(text: string, file: string, turn: (run: () => void) => void) => void}
 */
function deferProgram(text, file, turn) {
  const name = addInlineModule({ text, file });
  fetchGraph(name, undefined, (failure) =>
    turn(() => (failure ? reportException(new TypeError(`Failed to fetch module: ${failure}`)) : runModule(name))),
  );
}

/** @type {(referrer: string) => string} */
function urlOf(referrer) {
  return entries.get(referrer)?.url ?? urlsByName.get(referrer) ?? baseUrl();
}

/** @type {(specifier: string, referrer: string) => string} */
function resolve(specifier, referrer) {
  const url = resolveSpecifier(specifier, urlOf(referrer));
  if (url !== undefined) return url;
  throw new TypeError(
    `Failed to resolve module specifier "${specifier}". ` +
      'Relative references must start with either "/", "./", or "../".',
  );
}

/**
 * @param {string} name
 * @param {string} [type]
 */
function load(name, type) {
  const source = entries.get(keyOf(name, type))?.source;
  if (!source) throw new TypeError(`Failed to fetch module: ${name}`);
  if (!type) return source;
  try {
    const value = JSON.parse(source.text);
    return { names: ['default'], values: () => ({ default: value }) };
  } catch (error) {
    throw new SyntaxError(`${name}: ${/** @type {Error} */ (error).message}`);
  }
}

/** @type {(meta: Record<string, unknown>, name: string) => void} */
function initMeta(meta, name) {
  meta.url = urlOf(name);
  meta.resolve = (/** @type {unknown} */ specifier) => resolve(`${specifier}`, name);
}

/** @type {(name: string, type: string | undefined, reject: (error: unknown) => void) => unknown} */
function startImport(name, type, reject) {
  try {
    const evaluation = evaluateModule(name, type);
    markHandled(evaluation.promise);
    return evaluation;
  } catch (error) {
    return reject(error);
  }
}

/** @type {(specifier: string, referrer: string, type?: string) => Promise<unknown>} */
function importDynamically(specifier, referrer, type) {
  return new Promise((fulfil, reject) => {
    const name = resolve(specifier, referrer);
    fetchGraph(name, type, (failure) => {
      if (failure) return reject(new TypeError(`Failed to fetch dynamically imported module: ${name}`));
      // The microtasks of the evaluation run before anything waits for its end.
      const evaluation = invoke(startImport, undefined, name, type, reject);
      if (evaluation) then(evaluation.promise, () => fulfil(evaluation.namespace), reject);
    });
  });
}

module.exports = { addInlineModule, deferProgram, fetchGraph, importDynamically, initMeta, load, resolve, runModule };
