'use strict';
// `process.stdin`, `process.stdout` and `process.stderr`.

const { nextTick } = require('native:node');
const { threadId } = require('native:process');
const terminal = require('native:terminal');
const { toData } = require('./bytes.js');

/** @typedef {(error?: unknown) => void} Callback */

/** @type {Record<number, any>} The streams that have been made, by descriptor. */
const outputs = {};
/** @type {Record<number, SystemFailure | undefined>} Of a write that went past its stream, which has yet to report it. */
const unreported = {};

/** @type {(stream: any, text: string) => void} */
const log = (stream, text) => require('../../js/lib/log-writer.js').writeLogLine(stream, text);

/** @param {1 | 2} fd */
function terminalMembers(fd) {
  const getColorDepth = (environment = require('../../process/js/process.js').env) => {
    if (environment.NO_COLOR || environment.TERM === 'dumb') return 1;
    return /^(truecolor|24bit)$/.test(environment.COLORTERM) ? 24 : /256/.test(environment.TERM) ? 8 : 4;
  };
  const [columns, rows] = terminal.size(fd);
  /** @type {Record<string, unknown>} */
  const members = {
    isTTY: true,
    columns,
    rows,
    getWindowSize: () => terminal.size(fd),
    getColorDepth,
    hasColors: (count = 16) => count <= 2 ** getColorDepth(),
  };
  for (const name of ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']) {
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    members[name] = function (...args) {
      return Reflect.get(require('../../js/lib/readline.js'), name)(this, ...args);
    };
  }
  return members;
}

/**
 * Writes end at once, as Node's do on Linux for files, pipes and terminals alike.
 * @param {1 | 2} fd
 */
function makeOutput(fd) {
  const { Writable } = require('../../js/lib/stream/writable.js');
  const stream = new Writable({
    decodeStrings: false,
    /** @type {(chunk: unknown, encoding: string, callback: Callback) => void} */
    write(chunk, encoding, callback) {
      const failure = unreported[fd] ?? terminal.write(fd, toData(chunk, encoding, 'chunk'));
      unreported[fd] = undefined;
      callback(failure && require('./errors.js').socketError(failure, 'write'));
    },
    /** @type {(error: unknown, callback: Callback) => void} */
    destroy(error, callback) {
      // A standard stream outlives `end` and `destroy`.
      callback(error);
      stream._undestroy();
    },
  });
  const ownWrite = require('./unfinished.js').listingBuffered(stream.write, () => (fd === 1 ? 'stdout' : 'stderr'));
  Object.assign(stream, { fd, _isStdio: true, write: ownWrite }, terminal.isTerminal(fd) && terminalMembers(fd));
  // The console goes through the stream only when a script could tell.
  require('native:console').redirect(fd, (/** @type {string} */ text) => {
    if (stream.write !== ownWrite || stream._writableState.corked > 0) return log(stream, text);
    const failure = terminal.write(fd, text);
    if (failure) consoleFailed(fd, failure);
  });
  if (stream.isTTY) followSize(stream, fd);
  return stream;
}

/** @param {1 | 2} fd */
const output = (fd) =>
  (outputs[fd] ??= threadId === 0 ? makeOutput(fd) : require('../../worker/js/own-streams.js').outputToParent(fd));

/**
 * Called from Rust.
 * @type {(fd: 1 | 2, text: string) => void}
 */
const logThroughStream = (fd, text) => log(output(fd), text);

/** @type {(stream: any, fd: 1 | 2) => void} */
function followSize(stream, fd) {
  require('../../process/js/process.js').on('SIGWINCH', () => {
    const [columns, rows] = terminal.size(fd);
    if (columns !== stream.columns || rows !== stream.rows) Object.assign(stream, { columns, rows }).emit('resize');
  });
}

/**
 * Has the stream fail as if the console's line had gone through it. Also called from Rust.
 * @type {(fd: 1 | 2, failure: SystemFailure) => void}
 */
function consoleFailed(fd, failure) {
  unreported[fd] = failure;
  log(output(fd), '');
}

/**
 * Prints what a worker has written. Unlike the console, it hides no failure.
 * @type {(fd: 1 | 2, chunks: (string | Uint8Array)[]) => void}
 */
function printForWorker(fd, chunks) {
  if (threadId === 0 && outputs[fd] === undefined && chunks.every((chunk) => typeof chunk === 'string')) {
    unreported[fd] = terminal.write(fd, chunks.map((chunk) => chunk.toWellFormed()).join(''));
    if (unreported[fd] !== undefined) output(fd).write('');
  } else {
    for (const chunk of chunks) output(fd).write(require('../../js/lib/buffer.js').Buffer.from(chunk));
  }
}

/**
 * @this {any}
 * @param {unknown} isRaw
 */
function setRawMode(isRaw) {
  const failure = terminal.setRawMode(Boolean(isRaw));
  if (failure) this.emit('error', require('./errors.js').socketError(failure, 'setRawMode'));
  else this.isRaw = Boolean(isRaw);
  return this;
}

/** A file is read in the pool. A pipe or a terminal is watched in the poll phase, like a socket. */
function stdin() {
  if (threadId !== 0) return require('../../worker/js/own-streams.js').inputFromParent();
  const id = require('native:sockets').openStdin();
  if (id === undefined) return require('./fs.js').createReadStream(undefined, { fd: 0, autoClose: false });
  const stream = new (require('./net/socket.js').Socket)({ writable: false, allowHalfOpen: true });
  stream._attach(id);
  // A paused stdin stops reading ahead, so that it lets the process end.
  const stop = () => {
    if (stream.readableFlowing || !stream._handle?.isReading) return;
    stream._readableState.reading = false;
    stream._handle.setReading(false);
  };
  stream.on('pause', () => nextTick(stop));
  return Object.assign(stream, { fd: 0 }, terminal.isTerminal(0) && { isTTY: true, isRaw: false, setRawMode });
}

module.exports = {
  consoleFailed,
  logThroughStream,
  printForWorker,
  output,
  stdin,
  stdout: () => output(1),
  stderr: () => output(2),
};
