'use strict';
// `process.stdin`, `process.stdout` and `process.stderr`.

const { write } = require('native:engine');
const { nextTick } = require('native:node');
const terminal = require('native:terminal');
const { toData } = require('./bytes.js');

/** @typedef {(error?: unknown) => void} Callback */

/** @param {1 | 2} fd */
function terminalMembers(fd) {
  const getColorDepth = (environment = require('../core/process.js').env) => {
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
      return Reflect.get(require('../lib/readline.js'), name)(this, ...args);
    };
  }
  return members;
}

/**
 * Writes end at once, as Node's do on Linux for files, pipes and terminals alike.
 * @param {1 | 2} fd
 */
function output(fd) {
  const { Writable } = require('../lib/stream/writable.js');
  const stream = new Writable({
    decodeStrings: false,
    /** @type {(chunk: unknown, encoding: string, callback: Callback) => void} */
    write(chunk, encoding, callback) {
      write(fd, toData(chunk, encoding, 'chunk'));
      callback();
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
    if (stream.write === ownWrite && stream._writableState.corked === 0) write(fd, text);
    else stream.write(text);
  });
  return stream;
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

/** A file is read in the pool. A pipe or a terminal is watched in the poll phase, like a socket. A worker's is empty. */
function stdin() {
  if (require('native:process').threadId !== 0) return require('../lib/stream/readable.js').Readable.from([]);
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

module.exports = { stdin, stdout: () => output(1), stderr: () => output(2) };
