'use strict';
// The ways in which a thread ends: out of work, by `process.exit()`, or by an exception that nothing caught. The loop
// calls in here only once this file is loaded: until then nobody can be listening, and no exit code can be set.

const native = require('native:process');

const UNCAUGHT_ERROR = 1;
const UNSETTLED_TOP_LEVEL_AWAIT = 13;

const state = {
  /** @type {number | undefined} */
  exitCode: undefined,
  exiting: false,
  /**
   * The main module's name while its top-level await is pending.
   * @type {string | undefined}
   */
  unsettledModule: undefined,
  /** @type {Function | null} */
  capture: null,
  /**
   * Set when `process` is made.
   * @type {{ emit(name: string, ...args: unknown[]): boolean, reallyExit(code: number): void } | undefined}
   */
  process: undefined,
};

/** @param {unknown} code */
function setExitCode(code) {
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : (code ?? undefined);
  if (number !== undefined) require('../lib/validators.js').validateInteger(number, 'code');
  state.exitCode = /** @type {number | undefined} */ (number);
}

const exitCode = () => state.exitCode ?? 0;

function emitExit() {
  state.exiting = true;
  native.beginExit();
  state.process?.emit('exit', exitCode());
}

function emitBeforeExit() {
  state.process?.emit('beforeExit', exitCode());
}

/** The exit code of a loop that ran out of work. */
function finalCode() {
  if (state.unsettledModule === undefined || exitCode() !== 0) return exitCode();
  require('native:engine').write(2, `Warning: Detected unsettled top-level await at ${state.unsettledModule}\n`);
  return UNSETTLED_TOP_LEVEL_AWAIT;
}

/** @param {unknown[]} code */
function exit(...code) {
  const isGiven = require('native:node').version === 10 ? code[0] !== undefined : code.length > 0;
  if (isGiven) setExitCode(code[0]);
  if (!state.exiting) emitExit();
  // Libraries that clean up at exit put themselves in its place.
  state.process?.reallyExit(exitCode());
}

/**
 * Offers an uncaught exception to the script. Returns the exit code if nothing handles it.
 * @param {unknown} error
 * @param {string} origin
 */
function offerUncaught(error, origin) {
  state.process?.emit('uncaughtExceptionMonitor', error, origin);
  if (state.capture) {
    state.capture(error);
    return undefined;
  }
  if (state.process?.emit('uncaughtException', error, origin)) return undefined;
  if (!state.exiting) state.exitCode = UNCAUGHT_ERROR;
  try {
    if (!state.exiting) emitExit();
  } catch {
    // The first error is the one to report.
  }
  return state.exitCode ?? UNCAUGHT_ERROR;
}

/** @param {unknown} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  const { ERR_INVALID_ARG_TYPE, coded } = require('../lib/errors.js');
  if (callback !== null && typeof callback !== 'function')
    throw ERR_INVALID_ARG_TYPE('fn', ['Function', 'null'], callback);
  if (callback !== null && state.capture !== null) {
    const message = '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw coded(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  state.capture = callback;
}

module.exports = {
  emitBeforeExit,
  emitExit,
  exit,
  finalCode,
  offerUncaught,
  setExitCode,
  setUncaughtExceptionCaptureCallback,
  state,
};
