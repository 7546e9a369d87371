'use strict';
// Node's `vm`, for code that runs in the script's own realm.

const engine = require('native:engine');
const { ERR_INVALID_ARG_TYPE, refuse, unsupported } = require('./errors.js');
const { validateArray, validateInteger, validateObject, validateString } = require('./validators.js');

const INT32 = [-(2 ** 31), 2 ** 31 - 1];
/** The engine counts lines in 32 bits, and is given a column's worth of spaces. */
const MAX_OFFSET = 10_000_000;
const LACKING_OPTIONS = ['timeout', 'breakOnSigint', 'parsingContext', 'produceCachedData'];

/** @param {any} options */
function refuseOptions(options) {
  const name = LACKING_OPTIONS.find((option) => options[option]);
  if (name) throw unsupported(`The vm option '${name}'`);
  if (typeof options.importModuleDynamically === 'function') throw unsupported('A loader for a vm script');
}

/**
 * @param {any} options or a file name
 * @param {string} defaultName
 * @returns {[name: string, line: number, column: number]}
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
}
refuse(Script.prototype, 'vm.Script', ['createCachedData', 'runInContext', 'runInNewContext']);

/** @type {(code: unknown, options?: any) => unknown} */
function runInThisContext(code, options = {}) {
  const [name, line, column] = placeFrom(options, 'evalmachine.<anonymous>');
  return engine.evaluate(name, `${code}`, line, column);
}

/** @type {(code: string, parameters?: string[], options?: any) => Function} */
function compileFunction(code, parameters = [], options = {}) {
  validateString(code, 'code');
  validateArray(parameters, 'params');
  parameters.forEach((parameter, index) => validateString(parameter, `params[${index}]`));
  validateObject(options, 'options');
  if (options.contextExtensions?.length > 0) throw unsupported("The vm option 'contextExtensions'");
  const [name, line, column] = placeFrom(options, '');
  return engine.compileFunction(name || '<anonymous>', code, parameters, line, column);
}

/** @param {unknown} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) throw ERR_INVALID_ARG_TYPE('object', 'object', object);
  return false;
}

module.exports = {
  Script,
  compileFunction,
  constants: Object.freeze({
    USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
    DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
  }),
  createScript: (/** @type {unknown} */ code, /** @type {unknown} */ options) => new Script(code, options),
  isContext,
  runInThisContext,
};
refuse(module.exports, 'vm', ['createContext', 'measureMemory', 'runInContext', 'runInNewContext']);
