'use strict';
// Starts a thread's program: as CommonJS, as an ES module, or, for code with no file, as a script.

const { evaluate, queueMicrotask, then } = require('native:engine');
const { realPath } = require('native:sources');
const { formatOf } = require('../modules/js/resolve/packages.js');
const commonjs = require('../modules/js/commonjs.js');

/** @import { Format } from 'native:sources' */

const launch = {
  /**
   * What follows the executable in `process.argv`.
   * @type {string[]}
   */
  argv: [],
  /** @type {string[]} */
  execArgv: [],
  /**
   * A worker's variables. The main thread has the system's.
   * @type {[string, string][] | undefined}
   */
  environment: undefined,
};

/**
 * As in Node, the module runs inside a microtask, so its promises go ahead of its ticks.
 * @param {string} name
 * @param {string} text
 */
function runModule(name, text) {
  const { state } = require('./exit.js');
  /** @param {unknown} error */
  const fail = (error) => {
    state.unsettledModule = undefined;
    require('native:process').throwUncaught(error, 'unhandledRejection');
  };
  queueMicrotask(() => {
    state.unsettledModule = name;
    try {
      then(require('../modules/js/esm.js').evaluateMain(name, text), () => (state.unsettledModule = undefined), fail);
    } catch (error) {
      fail(error);
    }
  });
}

/**
 * @param {string} path An absolute path. The file need not exist, since its text is given.
 * @param {string} text
 * @param {Format} [format] Left out if the file's package or syntax decides.
 */
function runFile(path, text, format) {
  const filename = realPath(path);
  const body = commonjs.compile(filename, text, format ?? formatOf(filename));
  if (body) commonjs.runAsMain(filename, body);
  else runModule(filename, text);
}

/**
 * Lets `-e` code say `fs` without requiring it.
 * @param {string} name
 */
function exposeBuiltin(name) {
  if (name.includes('/') || name in globalThis) return;
  Object.defineProperty(globalThis, name, {
    get: () => require('../modules/js/builtins.js').loadBuiltin(name),
    set(value) {
      Object.defineProperty(globalThis, name, { value, writable: true, enumerable: true });
    },
    configurable: true,
  });
}

/**
 * @param {string} name `[eval]`, `[stdin]` or `[worker eval]`
 * @param {string} text
 * @param {Format} [format]
 */
function runText(name, text, format) {
  if (!compilesAsScript(name, text, format)) {
    runModule(name, text);
    return;
  }
  const module = commonjs.moduleAt(name, `${require('native:process').cwd() ?? '.'}/${name}`);
  const { exports } = module;
  Object.assign(globalThis, {
    module,
    exports,
    require: commonjs.requireFor(module),
    __filename: name,
    __dirname: '.',
  });
  if (name === '[eval]') require('../modules/js/builtins.js').builtinNames().forEach(exposeBuiltin);
  evaluate(name, text);
}

/** @type {(name: string, text: string, format?: Format) => boolean} */
function compilesAsScript(name, text, format) {
  try {
    return commonjs.compile(name, text, format) !== undefined;
  } catch {
    return true; // A script may declare `module`, which CommonJS may not. A real mistake is reported when it runs.
  }
}

/**
 * @param {string} name
 * @param {string | undefined} path
 * @param {string} text
 * @param {Format | undefined} format
 * @param {string[]} args
 */
function runProgram(name, path, text, format, args) {
  launch.argv = path === undefined ? args : [path, ...args];
  if (path === undefined) runText(name, text, format);
  else runFile(path, text, format);
}

module.exports = { launch, runProgram };
