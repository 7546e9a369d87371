'use strict';
// `require`. Tools patch `Module._load`, `_resolveFilename`, `_extensions` and `_compile`, so loading goes through them.

const { compileFunction } = require('native:engine');
const { readText } = require('native:sources');
const { ancestry, directoryOf, formatOf, within } = require('./resolve/packages.js');

/** @import { Format } from 'native:sources' */

const builtins = () => require('./builtins.js');
const errors = () => require('../../js/lib/errors.js');
const resolver = () => require('./resolve/require.js');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/**
 * The files that have been found, by all that the search depended on.
 * @type {Map<string, string>}
 */
const found = new Map();

/** @type {Module | undefined} */
let mainModule;

/** @param {string} directory */
const lookupPaths = (directory) =>
  ancestry(directory)
    .filter((folder) => !folder.endsWith('/node_modules'))
    .map((folder) => within(folder, 'node_modules'));

/**
 * The folders in which a request is looked for.
 * @param {string} request
 * @param {Module | undefined} parent
 * @param {unknown} [starts] Folders to start from, in place of the parent's.
 * @returns {string[]}
 */
function foldersFor(request, parent, starts) {
  const { globalFolders, isRelative } = resolver();
  if (starts === undefined) {
    return isRelative(request) ? [directoryOf(parent?.filename ?? '')] : [...(parent?.paths ?? []), ...globalFolders()];
  }
  if (!Array.isArray(starts)) throw errors().ERR_INVALID_ARG_VALUE('options.paths', starts);
  const absolute = starts.map((start) => require('../../js/lib/path.js').resolve(start));
  return isRelative(request) ? absolute : absolute.flatMap((start) => [...lookupPaths(start), ...globalFolders()]);
}

/** @type {(request: string, parent?: Module, starts?: unknown) => string | undefined} */
function findFile(request, parent, starts) {
  const folders = foldersFor(request, parent, starts);
  // What a relative folder means changes with the working directory.
  const base = folders.every((folder) => folder[0] === '/') ? '' : require('native:process').cwd();
  const key = [request, directoryOf(parent?.filename ?? ''), base, ...folders].join('\0');
  const file =
    found.get(key) ?? resolver().resolveRequire(request, parent?.filename, folders, Object.keys(Module._extensions));
  if (file !== undefined) found.set(key, file);
  return file;
}

/**
 * The loader for the longest ending that has one.
 * @param {string} filename
 */
function loaderFor(filename) {
  const parts = filename.slice(filename.lastIndexOf('/') + 2).split('.');
  const endings = parts.slice(1).map((_, index) => `.${parts.slice(index + 1).join('.')}`);
  return Module._extensions[endings.find((ending) => Module._extensions[ending]) ?? '.js'];
}

/**
 * Whether a file that failed to compile as CommonJS should be tried as an ES module.
 * @param {unknown} error
 * @param {string} filename
 * @param {string} text
 */
function looksLikeModule(error, filename, text) {
  const moduleSyntax =
    /(?:^|[;}])\s*(?:import\s*[{*'"]|import\s+[\w$]|export\s*[{*]|export\s+\w)|import\.meta|\bawait\b/m;
  if (!(error instanceof SyntaxError)) return false;
  // Only an ES module may declare `require` and the like. Code with no file is a script, which may too.
  return moduleSyntax.test(text) || (filename[0] === '/' && error.message.includes('redefinition of parameter'));
}

/**
 * Compiles a file as CommonJS. Returns undefined if it is an ES module, by its format or by its syntax.
 * @param {string} filename
 * @param {string} text
 * @param {Format | undefined} format
 */
function compile(filename, text, format) {
  if (format === 'module') return undefined;
  try {
    return compileFunction(filename, text, PARAMETERS);
  } catch (error) {
    if (format === undefined && looksLikeModule(error, filename, text)) return undefined;
    throw error;
  }
}

/**
 * @param {string} filename
 * @returns {unknown}
 */
function readJson(filename) {
  const text = readText(filename);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SyntaxError(`${filename}: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
}

/**
 * @param {string} request
 * @param {Module | undefined} parent
 */
function notFound(request, parent) {
  const requireStack = [];
  for (let unit = parent; unit; unit = unit.parent ?? undefined) requireStack.push(unit.filename ?? unit.id);
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  return require('./resolve/failures.js').notRequired(request, { requireStack }, trail);
}

/** @type {(parent: Module | null | undefined, child: Module) => unknown} */
const adopt = (parent, child) => parent?.children?.push(child);

class Module {
  /** @type {Record<string, Module>} */
  static _cache = Object.create(null);

  /** @type {Record<string, (module: Module, filename: string) => void>} */
  static _extensions = Object.assign(Object.create(null), {
    '.js': (/** @type {Module} */ unit, /** @type {string} */ filename) => {
      unit._compile(readText(filename), filename, formatOf(filename));
    },
    '.json': (/** @type {Module} */ unit, /** @type {string} */ filename) => {
      unit.exports = readJson(filename);
    },
    '.node': (/** @type {Module} */ _unit, /** @type {string} */ filename) => {
      throw errors().unsupported(`The native addon ${filename}`);
    },
  });

  /** @param {string} folder */
  static _nodeModulePaths = (folder) => lookupPaths(require('../../js/lib/path.js').resolve(folder));

  /** @type {Module | null | undefined} */
  #parent;

  /**
   * @param {string} [id]
   * @param {Module | null} [parent]
   */
  constructor(id = '', parent = undefined) {
    this.id = id;
    this.path = directoryOf(id);
    /** @type {any} */
    this.exports = {};
    /** @type {string | null} */
    this.filename = null;
    this.loaded = false;
    /** @type {Module[]} */
    this.children = [];
    /** @type {string[]} */
    this.paths = [];
    this.#parent = parent;
    adopt(parent, this);
  }

  get parent() {
    return this.#parent;
  }

  set parent(parent) {
    this.#parent = parent;
  }

  /**
   * @param {string} request
   * @param {Module} [parent]
   * @param {boolean} [_isMain]
   * @param {{ paths?: string[] }} [options]
   * @returns {string}
   */
  static _resolveFilename(request, parent, _isMain, options) {
    if (builtins().isBuiltin(request)) return request;
    const file = findFile(request, parent, options?.paths);
    if (file === undefined) throw notFound(request, parent);
    return file;
  }

  /**
   * @param {string} request
   * @param {Module} [parent]
   */
  static _load(request, parent) {
    if (builtins().namesBuiltin(request)) return builtins().loadBuiltin(request);
    const filename = Module._resolveFilename(request, parent);
    const cached = Module._cache[filename];
    if (cached) {
      if (!parent?.children?.includes(cached)) adopt(parent, cached);
      return cached.exports;
    }
    const unit = (Module._cache[filename] = new Module(filename, parent));
    try {
      unit.load(filename);
    } finally {
      if (!unit.loaded) {
        delete Module._cache[filename];
        if (parent?.children) parent.children = parent.children.filter((child) => child !== unit);
      }
    }
    return unit.exports;
  }

  /** @param {string} filename */
  load(filename) {
    place(this, filename);
    loaderFor(filename)(this, filename);
    this.loaded = true;
  }

  /** @param {string} id */
  require(id) {
    if (typeof id !== 'string') throw errors().ERR_INVALID_ARG_TYPE('id', 'string', id);
    if (id === '') throw errors().ERR_INVALID_ARG_VALUE('id', id, 'must be a non-empty string');
    return Module._load(id, this);
  }

  /**
   * @param {string} text
   * @param {string} filename
   * @param {Format} [format]
   */
  _compile(text, filename, format) {
    const body = compile(filename, text, format);
    if (body) return execute(this, body, filename);
    this.exports = require('./esm.js').requireModule(filename, text);
    return undefined;
  }
}

/**
 * @param {Module} unit
 * @param {string} filename
 */
function place(unit, filename) {
  unit.filename = filename;
  unit.path = directoryOf(filename);
  unit.paths = lookupPaths(unit.path);
  return unit;
}

/** @param {Module} unit */
function requireFor(unit) {
  /** @type {(request: string, options?: { paths?: string[] }) => string} */
  const resolve = (request, options) => {
    if (typeof request !== 'string') throw errors().ERR_INVALID_ARG_TYPE('request', 'string', request);
    return Module._resolveFilename(request, unit, false, options);
  };
  /** @param {string} request */
  const paths = (request) => (builtins().isBuiltin(request) ? null : foldersFor(request, unit));
  const required = { require: (/** @type {string} */ id) => unit.require(id) }.require;
  return Object.assign(required, {
    resolve: Object.assign(resolve, { paths }),
    main: mainModule,
    extensions: Module._extensions,
    cache: Module._cache,
  });
}

/**
 * @param {Module} unit
 * @param {Function} body
 * @param {string} filename
 */
function execute(unit, body, filename) {
  const { exports } = unit;
  return Reflect.apply(body, exports, [exports, requireFor(unit), unit, filename, directoryOf(filename)]);
}

/**
 * Runs a compiled file as the one that `require.main` names.
 * @param {string} filename
 * @param {Function} body
 */
function runAsMain(filename, body) {
  mainModule = Module._cache[filename] = place(new Module('.', null), filename);
  execute(mainModule, body, filename);
  mainModule.loaded = true;
}

/**
 * A module that stands for code which `require` did not load.
 * @param {string} id
 * @param {string} filename
 */
const moduleAt = (id, filename) => place(new Module(id), filename);

module.exports = {
  Module,
  compile,
  findFile,
  getMainModule: () => mainModule,
  moduleAt,
  readJson,
  requireFor,
  runAsMain,
};
