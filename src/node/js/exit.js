'use strict';
// The ways in which a thread ends: out of work, by `process.exit()`, or by an exception that nothing caught. The loop
// calls in here only once this file is loaded: until then nobody can be listening, and no exit code can be set.

const native = require('native:process');

const UNCAUGHT_ERROR = 1;
const NO_HANDLER = 6;
const HANDLER_FAILED = 7;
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
   * Asked about an uncaught error ahead of the listeners, until one returns true.
   * @type {((error: unknown) => unknown)[]}
   */
  catchers: [],
  /**
   * Called before the `exit` event.
   * @type {(() => void)[]}
   */
  flushers: [],
  /**
   * Set when `process` is made.
   * @type {any}
   */
  process: undefined,
};

/** @param {unknown} code */
function setExitCode(code) {
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : (code ?? undefined);
  if (number !== undefined) require('./lib/validators.js').validateInteger(number, 'code');
  state.exitCode = number === undefined ? undefined : Number(number) | 0;
}

const exitCode = () => state.exitCode ?? 0;

function emitExit() {
  state.exiting = true;
  native.beginExit();
  for (const flush of state.flushers) flush();
  state.process?.emit('exit', exitCode());
}

function emitBeforeExit() {
  state.process?.emit('beforeExit', exitCode());
}

/** Ends a loop that has run out of work. */
function finish() {
  if (state.unsettledModule !== undefined && exitCode() === 0) {
    require('native:engine').write(2, `Warning: Detected unsettled top-level await at ${state.unsettledModule}\n`);
    state.exitCode = UNSETTLED_TOP_LEVEL_AWAIT;
  }
  emitExit();
}

/** @param {unknown} [code] */
function exit(code) {
  const isGiven = require('native:node').version === 10 ? code !== undefined : arguments.length > 0;
  if (isGiven) setExitCode(code);
  if (!state.exiting) emitExit();
  // Libraries that clean up at exit put themselves in its place.
  state.process?.reallyExit(exitCode());
}

/**
 * `process._fatalException`. Returns whether the script has dealt with the error.
 * @param {unknown} error
 * @param {boolean} [isFromPromise]
 */
function handleUncaught(error, isFromPromise) {
  const origin = isFromPromise ? 'unhandledRejection' : 'uncaughtException';
  state.process?.emit('uncaughtExceptionMonitor', error, origin);
  if (state.capture) {
    state.capture(error);
    return true;
  }
  return (
    state.catchers.some((catcher) => catcher(error) === true) || state.process?.emit('uncaughtException', error, origin)
  );
}

/**
 * Offers an uncaught exception to the script. Returns the exit code if nothing handles it.
 * @param {unknown} error
 * @param {string} origin
 */
function offerUncaught(error, origin) {
  const handle = state.process ? state.process._fatalException : handleUncaught;
  if (typeof handle !== 'function') return native.threadId === 0 ? NO_HANDLER : native.exit(NO_HANDLER);
  return handle(error, origin === 'unhandledRejection') ? undefined : giveUp();
}

/** Emits `exit` after an error, and returns the exit code. */
function giveUp() {
  if (!state.exiting) {
    state.exitCode = UNCAUGHT_ERROR;
    try {
      emitExit();
    } catch {
      // The first error is the one to report.
    }
  }
  return state.exitCode ?? UNCAUGHT_ERROR;
}

/** The exit code for an `uncaughtException` listener that has thrown. Only a worker still emits `exit`. */
const handlerFailed = () => (native.threadId === 0 ? HANDLER_FAILED : giveUp());

/** @param {(error: unknown) => unknown} catcher */
function addUncaughtExceptionCaptureCallback(catcher) {
  require('./lib/validators.js').validateFunction(catcher, 'fn');
  state.catchers.unshift(catcher);
}

/** @param {unknown} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  const { ERR_INVALID_ARG_TYPE, coded } = require('./lib/errors.js');
  if (callback !== null && typeof callback !== 'function')
    throw ERR_INVALID_ARG_TYPE('fn', ['Function', 'null'], callback);
  if (callback !== null && state.capture !== null) {
    const message = '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw coded(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  state.capture = callback;
}

module.exports = {
  addUncaughtExceptionCaptureCallback,
  emitBeforeExit,
  exit,
  exitCode,
  finish,
  handleUncaught,
  handlerFailed,
  offerUncaught,
  setExitCode,
  setUncaughtExceptionCaptureCallback,
  state,
};
