'use strict';
// `require`. Tools patch `Module._load`, `_resolveFilename`, `_extensions` and `_compile`, so loading goes through them.

const { compileFunction } = require('native:engine');
const resolver = require('native:resolver');

/** @import { Format } from 'native:resolver' */

const builtins = () => require('./builtins.js');
const errors = () => require('../lib/errors.js');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/**
 * What resolving has learnt about each file.
 * @type {Map<string, Format | undefined>}
 */
const formats = new Map();

/** @type {Module | undefined} */
let mainModule;

/** @param {string} path */
const directoryOf = (path) => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : '.');

/** @param {string} directory */
function lookupPaths(directory) {
  const paths = [];
  for (let rest = directory; rest !== '/' && rest !== '.'; rest = directoryOf(rest)) {
    if (!rest.endsWith('/node_modules')) paths.push(`${rest}/node_modules`);
  }
  return [...paths, '/node_modules'];
}

/**
 * Whether a file that failed to compile as CommonJS should be tried as an ES module.
 * @param {unknown} error
 * @param {string} text
 */
function looksLikeModule(error, text) {
  const moduleSyntax =
    /(?:^|[;}])\s*(?:import\s*[{*'"]|import\s+[\w$]|export\s*[{*]|export\s+\w)|import\.meta|\bawait\b/m;
  return error instanceof SyntaxError && moduleSyntax.test(text);
}

/**
 * Compiles a file as CommonJS. Returns undefined if it is an ES module, by its format or by its syntax.
 * @param {string} filename
 * @param {string} text
 */
function compile(filename, text) {
  const format = formats.get(filename);
  if (format === 'module') return undefined;
  try {
    return compileFunction(filename, text, PARAMETERS);
  } catch (error) {
    if (format === undefined && looksLikeModule(error, text)) return undefined;
    throw error;
  }
}

/**
 * @param {string} filename
 * @returns {unknown}
 */
function readJson(filename) {
  const text = resolver.readText(filename);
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
  return Object.assign(new Error(`Cannot find module '${request}'${trail}`), {
    code: 'MODULE_NOT_FOUND',
    requireStack,
  });
}

/** @type {(parent: Module | null | undefined, child: Module) => unknown} */
const adopt = (parent, child) => parent?.children?.push(child);

class Module {
  /** @type {Record<string, Module>} */
  static _cache = Object.create(null);

  /** @type {Record<string, (module: Module, filename: string) => void>} */
  static _extensions = Object.assign(Object.create(null), {
    '.js': (/** @type {Module} */ unit, /** @type {string} */ filename) => {
      unit._compile(resolver.readText(filename), filename);
    },
    '.json': (/** @type {Module} */ unit, /** @type {string} */ filename) => {
      unit.exports = readJson(filename);
    },
    '.node': (/** @type {Module} */ _unit, /** @type {string} */ filename) => {
      throw errors().unsupported(`The native addon ${filename}`);
    },
  });

  static _nodeModulePaths = lookupPaths;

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
    for (const directory of options?.paths ?? [directoryOf(parent?.filename ?? '')]) {
      const result = resolver.resolve(directory, request, false);
      if ('path' in result) {
        if (!formats.has(result.path)) formats.set(result.path, result.format);
        return result.path;
      }
      if (result.code !== 'MODULE_NOT_FOUND') throw errors().coded(Error, result.code, result.message);
    }
    throw notFound(request, parent);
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
    const extension = filename.slice(filename.lastIndexOf('.'));
    (Module._extensions[extension] ?? Module._extensions['.js'])(this, filename);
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
   */
  _compile(text, filename) {
    const body = compile(filename, text);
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
  const paths = (request) => {
    if (builtins().isBuiltin(request)) return null;
    return request.startsWith('.') ? [unit.path] : unit.paths;
  };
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
  directoryOf,
  formats,
  getMainModule: () => mainModule,
  moduleAt,
  readJson,
  requireFor,
  runAsMain,
};
