'use strict';
// ES modules: the engine's module hooks, and `require` of an ES module. A module's name is its path, or its URL if
// that has a query or a fragment, or is not a file's.

const { markHandled } = require('native:engine');
const { promiseState } = require('native:inspect');
const { evaluateModule, loadModule } = require('native:modules');
const { decodeDataUrl, readText, scanExports } = require('native:sources');
const { directoryOf, extensionOf, formatOf } = require('./resolve/packages.js');
const { loadBuiltin } = require('./builtins.js');
const { Module, compile, moduleAt, readJson } = require('./commonjs.js');

/** @typedef {{ text: string } | { names: string[], values(): object }} Loaded */

const urls = () => require('../../js/lib/url.js');
const resolver = () => require('./resolve/import.js');

/** @type {(Base: new (message: string) => Error, code: string, message: string) => Error} */
const coded = (Base, code, message) => require('../../js/lib/errors.js').coded(Base, code, message);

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
 * The text of modules that are already in hand, until the engine asks for it.
 * @type {Map<string, string>}
 */
const texts = new Map();

/** @type {string | undefined} */
let mainName;

/** @param {string} name */
const schemeOf = (name) => /^[a-z][a-z\d+.-]*:/i.exec(name)?.[0].toLowerCase();

/** @param {string} name */
const pathOf = (name) => (name.startsWith('file:') ? urls().fileURLToPath(name) : name);

/** @param {string} name */
const urlOf = (name) => (schemeOf(name) ? name : urls().pathToFileURL(name).href);

/** @type {(specifier: string, referrer: string) => string} */
function resolve(specifier, referrer) {
  const { url, failure } = resolver().resolveImport(specifier, urlOf(referrer));
  if (failure) throw failure;
  return /[?#]/.test(url) ? url : pathOf(url);
}

/**
 * A property that is inherited, or whose getter throws, is imported as undefined.
 * @type {(whole: any, name: string) => unknown}
 */
function ownValue(whole, name) {
  if (!Object.hasOwn(whole, name)) return undefined;
  try {
    return whole[name];
  } catch {
    return undefined;
  }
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
    const valueOf = (/** @type {string} */ name) => (wholeNames.includes(name) ? whole : ownValue(whole, name));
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
  const [names, reexports] = scanExports(text);
  const passedOn = reexports.flatMap((request) => {
    try {
      const file = Module._resolveFilename(request, moduleAt(path, path));
      if (!file.startsWith('/') || /\.(json|node)$/.test(file) || seen.has(file)) return [];
      return exportNames(file, readText(file), seen.add(file));
    } catch {
      return []; // If that `require` is ever reached, it reports the failure.
    }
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
 * `require` and `import` give the same object for a JSON file, whichever comes first.
 * @param {string} path
 */
function sharedJson(path) {
  Module._cache[path] ??= Object.assign(moduleAt(path, path), { exports: readJson(path), loaded: true });
  return Module._cache[path].exports;
}

/**
 * @param {string} name
 * @param {string | undefined} type
 * @returns {Loaded}
 */
function loadFile(name, type) {
  const path = pathOf(name);
  const extension = extensionOf(path) || '.js';
  if (!/^\.([cm]?js|json)$/.test(extension)) {
    throw coded(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${path}`);
  }
  checkType(name, extension === '.json', type);
  if (extension === '.json') return synthetic([], () => (name === path ? sharedJson(path) : readJson(path)));
  const text = readText(path);
  if (!compile(path, text, formatOf(path))) return { text };
  return synthetic(exportNames(path, text), () => Module._load(path), ['default', 'module.exports']);
}

/**
 * @param {string} url
 * @param {string | undefined} type
 * @returns {Loaded}
 */
function loadData(url, type) {
  const [mime, text] = decodeDataUrl(url);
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
  const scheme = schemeOf(name) ?? 'file:';
  if (scheme === 'file:') return loadFile(name, type);
  if (scheme === 'data:') return loadData(name, type);
  if (scheme !== 'node:') {
    const supported = 'Only URLs with a scheme in: file, data, and node are supported by the default ESM loader';
    throw coded(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', `${supported}. Received protocol '${scheme}'`);
  }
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
    resolve: (/** @type {unknown} */ specifier) => resolver().resolveImport(`${specifier}`, url).url,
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
  const url = urlOf(filename);
  const target = JSON.stringify(url);
  const facade = `export * from ${target}; export { default } from ${target}; export const __esModule = true;`;
  return evaluateText(`${url}?require`, facade).namespace;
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
