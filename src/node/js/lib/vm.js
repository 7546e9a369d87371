'use strict';
// Node's `vm`: code that runs in the script's own realm, or in a context.

const engine = require('native:engine');
const { ERR_INVALID_ARG_TYPE, refuse, unsupported } = require('./errors.js');
const { validateArray, validateInteger, validateObject, validateOneOf, validateString } = require('./validators.js');

const INT32 = [-(2 ** 31), 2 ** 31 - 1];
/** The engine counts lines in 32 bits, and is given a column's worth of spaces. */
const MAX_OFFSET = 10_000_000;
const LACKING_OPTIONS = ['timeout', 'breakOnSigint', 'produceCachedData'];

const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

/** @typedef {{ realm: import('native:vm').VmRealm, hasOwnMicrotasks: boolean }} Context */
/** @typedef {[name: string, line: number, column: number]} Place */

/** @type {WeakMap<object, Context>} */
const contexts = new WeakMap();

/** @param {any} options */
function refuseOptions(options) {
  const name = LACKING_OPTIONS.find((option) => options[option]);
  if (name) throw unsupported(`The vm option '${name}'`);
  if (typeof options.importModuleDynamically === 'function') throw unsupported('A loader for a vm script');
}

/**
 * @param {any} options or a file name
 * @param {string} defaultName
 * @returns {Place}
 */
function placeFrom(options, defaultName) {
  if (typeof options === 'string') return [options, 1, 1];
  validateObject(options, 'options');
  const { filename = defaultName, lineOffset = 0, columnOffset = 0 } = options;
  validateString(filename, 'options.filename');
  validateInteger(lineOffset, 'options.lineOffset', ...INT32);
  validateInteger(columnOffset, 'options.columnOffset', ...INT32);
  if (Math.max(lineOffset, columnOffset) > MAX_OFFSET) throw unsupported(`A vm offset above ${MAX_OFFSET}`);
  if (Math.min(lineOffset, columnOffset) < 0) throw unsupported('A vm offset below 0');
  refuseOptions(options);
  return [filename, lineOffset + 1, columnOffset + 1];
}

/** @type {(object?: any, options?: any) => object} */
function createContext(object = {}, options = {}) {
  if (object !== DONT_CONTEXTIFY && isContext(object)) return object;
  validateObject(options, 'options');
  const { name = '', origin = '', codeGeneration = {}, microtaskMode } = options;
  validateString(name, 'options.name');
  validateString(origin, 'options.origin');
  validateObject(codeGeneration, 'options.codeGeneration');
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  if (codeGeneration.strings === false) throw unsupported("The vm option 'codeGeneration.strings'");
  if (options.importModuleDynamically !== undefined) throw unsupported('A loader for a vm context');

  const hasOwnMicrotasks = microtaskMode !== undefined && require('native:repairs').dialect !== 'Node10';
  const given = object === DONT_CONTEXTIFY ? undefined : object;
  const realm = require('./vm/context.js').createContextRealm(given, hasOwnMicrotasks);
  contexts.set(given ?? realm.global, { realm, hasOwnMicrotasks });
  return given ?? realm.global;
}

/** @type {(object: any, name?: string) => Context} */
function contextOf(object, name = 'contextifiedObject') {
  if (typeof object !== 'object' || object === null) throw ERR_INVALID_ARG_TYPE(name, 'object', object);
  const context = contexts.get(object);
  if (context === undefined) throw ERR_INVALID_ARG_TYPE(name, 'vm.Context', object);
  return context;
}

/** @type {(object: unknown, options: any) => object} */
function createContextFor(object, options) {
  const { contextName, contextOrigin, contextCodeGeneration, microtaskMode } = Object(options);
  const own = { name: contextName, origin: contextOrigin, codeGeneration: contextCodeGeneration, microtaskMode };
  return createContext(object, own);
}

/** @type {(context: Context, code: string, place: Place) => unknown} */
function evaluateIn({ realm, hasOwnMicrotasks }, code, [name, line, column]) {
  const result = realm.engine.evaluate(name, code, line, column);
  if (hasOwnMicrotasks) realm.runMicrotasks();
  return result;
}

class Script {
  #code;
  #place;

  /**
   * @param {unknown} code
   * @param {any} [options]
   */
  constructor(code, options = {}) {
    this.#code = `${code}`;
    const [name, line, column] = (this.#place = placeFrom(options, 'evalmachine.<anonymous>'));
    // A syntax error is thrown now, and not when the script runs.
    engine.checkSyntax(name, this.#code, line, column);
    if (options.cachedData !== undefined) this.cachedDataRejected = true;
  }

  /** @param {any} [options] */
  runInThisContext(options = {}) {
    validateObject(options, 'options');
    refuseOptions(options);
    const [name, line, column] = this.#place;
    return engine.evaluate(name, this.#code, line, column);
  }

  /** @type {(object: unknown, options?: any) => unknown} */
  runInContext(object, options = {}) {
    const context = contextOf(object);
    validateObject(options, 'options');
    refuseOptions(options);
    return evaluateIn(context, this.#code, this.#place);
  }

  /** @type {(object?: unknown, options?: any) => unknown} */
  runInNewContext(object = undefined, options = {}) {
    return this.runInContext(createContextFor(object, options), options);
  }
}
refuse(Script.prototype, 'vm.Script', ['createCachedData']);

/** @type {(code: unknown, options?: any) => unknown} */
function runInThisContext(code, options = {}) {
  const [name, line, column] = placeFrom(options, 'evalmachine.<anonymous>');
  return engine.evaluate(name, `${code}`, line, column);
}

/** @type {(code: unknown, object: unknown, options?: any) => unknown} */
function runInContext(code, object, options = {}) {
  return evaluateIn(contextOf(object), `${code}`, placeFrom(options, 'evalmachine.<anonymous>'));
}

/** @type {(code: unknown, object?: unknown, options?: any) => unknown} */
function runInNewContext(code, object = undefined, options = {}) {
  return runInContext(code, createContextFor(object, options), options);
}

/** @type {(code: string, parameters?: string[], options?: any) => Function} */
function compileFunction(code, parameters = [], options = {}) {
  validateString(code, 'code');
  validateArray(parameters, 'params');
  parameters.forEach((parameter, index) => validateString(parameter, `params[${index}]`));
  validateObject(options, 'options');
  if (options.contextExtensions?.length > 0) throw unsupported("The vm option 'contextExtensions'");
  const [name, line, column] = placeFrom(options, '');
  const { parsingContext } = options;
  const compiler =
    parsingContext === undefined ? engine : contextOf(parsingContext, 'options.parsingContext').realm.engine;
  return compiler.compileFunction(name || '<anonymous>', code, parameters, line, column);
}

/** @param {unknown} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) throw ERR_INVALID_ARG_TYPE('object', 'object', object);
  return contexts.has(object);
}

module.exports = {
  Script,
  compileFunction,
  constants: Object.freeze({
    USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
    DONT_CONTEXTIFY,
  }),
  createContext,
  createScript: (/** @type {unknown} */ code, /** @type {unknown} */ options) => new Script(code, options),
  isContext,
  runInContext,
  runInNewContext,
  runInThisContext,
};
refuse(module.exports, 'vm', ['measureMemory']);
