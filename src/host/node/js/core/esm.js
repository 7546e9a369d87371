'use strict';
// ES modules: the engine's module hooks, and `require` of an ES module. A module's name is its path with any query, a
// `node:` name or a `data:` URL.

const { markHandled } = require('native:engine');
const { promiseState } = require('native:inspect');
const { evaluateModule, loadModule } = require('native:modules');
const resolver = require('native:resolver');
const { isBuiltin, loadBuiltin, namesBuiltin } = require('./builtins.js');
const { Module, compile, directoryOf, formats, readJson } = require('./commonjs.js');

/** @typedef {{ text: string } | { names: string[], values(): object }} Loaded */

const urls = () => require('../lib/url.js');

/** @type {(Base: new (message: string) => Error, code: string, message: string) => Error} */
const coded = (Base, code, message) => require('../lib/errors.js').coded(Base, code, message);

/** How many microtasks Node's loader takes for each part of a dynamic import. */
const MICROTASKS = { toLoad: 2, toRefuse: 2, toLink: 1, toLinkEachLevel: 2, toAnswer: 4 };

/**
 * What each module that has been loaded imports.
 * @type {Map<string, string[]>}
 */
const graph = new Map();

/** @type {Set<string>} */
const linked = new Set();

/**
 * The files behind names that carry a query or a fragment.
 * @type {Map<string, string>}
 */
const paths = new Map();

/**
 * The text of modules that are already in hand, until the engine asks for it.
 * @type {Map<string, string>}
 */
const texts = new Map();

/** @type {string | undefined} */
let mainName;

/** @param {string} name */
const pathOf = (name) => paths.get(name) ?? name;

/** @param {string} name */
function urlOf(name) {
  if (/^(node|data):/.test(name)) return name;
  const path = pathOf(name);
  return urls().pathToFileURL(path).href + name.slice(path.length);
}

/**
 * @param {string} target A path, or a package's name.
 * @param {string} referrer
 */
function findFile(target, referrer) {
  const directory = referrer.startsWith('/') ? directoryOf(pathOf(referrer)) : '.';
  const result = resolver.resolve(directory, target, true);
  if ('path' in result) {
    if (!formats.has(result.path)) formats.set(result.path, result.format);
    return result.path;
  }
  const code = result.code === 'MODULE_NOT_FOUND' ? 'ERR_MODULE_NOT_FOUND' : result.code;
  throw coded(Error, code, `${result.message} imported from ${referrer}`);
}

/**
 * @param {string} specifier
 * @param {string} referrer
 */
function resolve(specifier, referrer) {
  if (namesBuiltin(specifier)) return specifier.startsWith('node:') ? specifier : `node:${specifier}`;
  const scheme = /^[a-z][a-z\d+.-]*:/i.exec(specifier)?.[0].toLowerCase();
  if (scheme === 'data:') return specifier;
  if (scheme !== undefined && scheme !== 'file:') {
    const supported = 'Only URLs with a scheme in: file and data are supported by the default ESM loader';
    throw coded(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', `${supported}. Received protocol '${scheme}'`);
  }
  if (scheme === undefined && !/^[./]/.test(specifier)) return findFile(specifier, referrer);
  const suffix = /[?#].*/.exec(specifier)?.[0] ?? '';
  const target = specifier.slice(0, specifier.length - suffix.length);
  const path = findFile(scheme ? urls().fileURLToPath(target) : decodeURIComponent(target), referrer);
  if (suffix) paths.set(path + suffix, path);
  return path + suffix;
}

/**
 * A module whose default export is `get()`, and whose other exports are that value's properties.
 * @param {Iterable<string>} keys
 * @param {() => any} get
 * @param {string[]} wholeNames
 * @returns {Loaded}
 */
function synthetic(keys, get, wholeNames = ['default']) {
  const names = [...new Set([...wholeNames, ...keys])];
  const values = () => {
    const whole = get();
    const valueOf = (/** @type {string} */ name) => (wholeNames.includes(name) ? whole : whole?.[name]);
    return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
  };
  return { names, values };
}

/**
 * @param {string} path
 * @param {string} text
 * @param {Set<string>} seen
 * @returns {string[]}
 */
function exportNames(path, text, seen = new Set([path])) {
  const { names, reexports } = require('./export-names.js').scanExports(text);
  const passedOn = reexports.flatMap((specifier) => {
    const result = isBuiltin(specifier) ? {} : resolver.resolve(directoryOf(path), specifier, false);
    if (!('path' in result) || typeof result.path !== 'string' || seen.has(result.path)) return [];
    return exportNames(result.path, resolver.readText(result.path), seen.add(result.path));
  });
  return [...names, ...passedOn];
}

/**
 * @param {string} name
 * @param {boolean} isJson
 * @param {string | undefined} type The `type` attribute of the import.
 */
function checkType(name, isJson, type) {
  if (type === (isJson ? 'json' : undefined)) return;
  const subject = `Module "${urlOf(name)}"`;
  if (type === undefined) {
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', `${subject} needs an import attribute of "type: json"`);
  }
  if (type === 'json')
    throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', `${subject} is not of type "json"`);
  const message = `Import attribute "type" with value "${type}" is not supported`;
  throw coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
}

/**
 * @param {string} name
 * @param {string | undefined} type
 * @returns {Loaded}
 */
function loadFile(name, type) {
  const path = pathOf(name);
  const extension = /[^/](\.[^./]*)$/.exec(path)?.[1] ?? '.js';
  if (!/^\.([cm]?js|json)$/.test(extension)) {
    throw coded(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${path}`);
  }
  checkType(name, extension === '.json', type);
  if (extension === '.json') return synthetic([], () => Module._cache[path]?.exports ?? readJson(path));
  const text = resolver.readText(path);
  if (!compile(path, text)) return { text };
  return synthetic(exportNames(path, text), () => Module._load(path), ['default', 'module.exports']);
}

/**
 * @param {string} url
 * @param {string | undefined} type
 * @returns {Loaded}
 */
function loadData(url, type) {
  const [mime, text] = resolver.decodeDataUrl(url);
  checkType(url, mime === 'application/json', type);
  if (type === 'json') return synthetic([], () => JSON.parse(text));
  if (/^(text|application)\/javascript$/.test(mime)) return { text };
  throw coded(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', `Unknown module format: ${mime} for URL ${url}`);
}

/**
 * @param {string} name
 * @param {string} [type]
 * @returns {Loaded}
 */
function load(name, type) {
  graph.set(name, []);
  const text = texts.get(name);
  if (texts.delete(name) && text !== undefined) return { text };
  if (name.startsWith('data:')) return loadData(name, type);
  if (!name.startsWith('node:')) return loadFile(name, type);
  const exports = loadBuiltin(name);
  return synthetic(Object.keys(exports), () => exports);
}

/**
 * @param {object} meta
 * @param {string} name
 */
function initMeta(meta, name) {
  const url = urlOf(name);
  const filename = pathOf(name);
  if (filename.startsWith('/')) Object.assign(meta, { dirname: directoryOf(filename), filename });
  Object.assign(meta, {
    main: name === mainName,
    // A path need not exist to have a URL.
    resolve: (/** @type {string} */ specifier) =>
      /^[./]/.test(specifier) ? String(new (urls().URL)(specifier, url)) : urlOf(resolve(specifier, name)),
    url,
  });
}

/** @type {(specifier: string, referrer: string) => string} */
function resolveImport(specifier, referrer) {
  const name = resolve(specifier, referrer);
  graph.get(referrer)?.push(name);
  return name;
}

/**
 * How deep Node's linker goes from this module. It enters each module once.
 * @type {(name: string, seen?: Set<string>) => number}
 */
function levelsOf(name, seen = new Set()) {
  if (seen.has(name)) return 0;
  seen.add(name);
  return 1 + (graph.get(name) ?? []).reduce((most, next) => Math.max(most, levelsOf(next, seen)), 0);
}

/** @type {(name: string, type?: string) => { promise: Promise<void>, namespace: any }} */
function linkAndEvaluate(name, type) {
  loadModule(name, type);
  levelsOf(name, linked);
  return evaluateModule(name, type);
}

/** @type {(specifier: string, referrer: string, type?: string) => Promise<object>} */
async function importDynamically(specifier, referrer, type) {
  let wait = MICROTASKS.toLoad;
  while (wait-- > 0) await undefined;
  try {
    wait = MICROTASKS.toRefuse;
    const name = resolve(specifier, referrer);
    loadModule(name, type);
    wait = linked.has(name) ? 0 : MICROTASKS.toLink + levelsOf(name) * MICROTASKS.toLinkEachLevel;
    while (wait-- > 0) await undefined;
    wait = MICROTASKS.toAnswer;
    const { promise, namespace } = linkAndEvaluate(name, type);
    await promise;
    return namespace;
  } finally {
    while (wait-- > 0) await undefined;
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
function evaluateText(name, text) {
  texts.set(name, text);
  try {
    return linkAndEvaluate(name);
  } finally {
    texts.delete(name);
  }
}

/**
 * What `require` gives for an ES module.
 * @param {string} filename
 * @param {string} text
 */
function requireModule(filename, text) {
  const { promise, namespace } = /** @type {{ promise: Promise<void>, namespace: any }} */ (
    evaluateText(filename, text)
  );
  markHandled(promise);
  const [state, reason] = promiseState(promise);
  if (state === 2) throw reason;
  if (state === 0) {
    const message = 'require() cannot be used on an ESM graph with top-level await. Use import() instead.';
    throw coded(Error, 'ERR_REQUIRE_ASYNC_MODULE', `${message}\n  Requiring ${filename}`);
  }
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;
  // Compiled code looks for `__esModule` before it takes the default export, so Node adds one.
  const target = JSON.stringify(filename);
  const facade = `export * from ${target}; export { default } from ${target}; export const __esModule = true;`;
  return evaluateText(`${filename}?require`, facade).namespace;
}

/**
 * @param {string} name
 * @param {string} text
 */
function evaluateMain(name, text) {
  mainName = name;
  return evaluateText(name, text).promise;
}

module.exports = { evaluateMain, importDynamically, initMeta, load, requireModule, resolve: resolveImport };
