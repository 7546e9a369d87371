'use strict';
// What `fs.promises.open` gives.

const EventEmitter = require('../../../js/lib/events.js');
const { promise: operations } = require('./operations.js');
const { runPromised } = require('./steps.js');

/** Each method, and the operation that it applies to the handle's descriptor. */
const METHODS = {
  appendFile: 'appendFile',
  chmod: 'fchmod',
  chown: 'fchown',
  datasync: 'fdatasync',
  read: 'read',
  readFile: 'readFile',
  readv: 'readv',
  stat: 'fstat',
  sync: 'fsync',
  truncate: 'ftruncate',
  utimes: 'futimes',
  write: 'write',
  writeFile: 'writeFile',
  writev: 'writev',
};

class FileHandle extends EventEmitter {
  #fd;
  /** @type {Set<Promise<unknown>>} */
  #running = new Set();
  /** @type {Promise<void> | undefined} */
  #closing;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() {
    return this.#fd;
  }

  static {
    for (const [method, operation] of Object.entries(METHODS)) {
      /** @type {(this: FileHandle, ...args: unknown[]) => Promise<unknown>} */
      const value = function (...args) {
        return this.#run(operation, args);
      };
      Object.defineProperty(this.prototype, method, { value, writable: true, configurable: true });
    }
  }

  /** @type {(operation: string, args: unknown[]) => Promise<unknown>} */
  async #run(operation, args) {
    if (this.#fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall: operation });
    const running = runPromised(operations[operation](this.#fd, ...args));
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
    }
  }

  /** Closes once the operations in flight have ended. */
  close = () => {
    if (this.#closing) return this.#closing;
    const close = () => {
      const closed = runPromised(operations.close(this.#fd));
      this.#fd = -1;
      return closed;
    };
    this.#closing = this.#running.size === 0 ? close() : Promise.allSettled(this.#running).then(close);
    this.emit('close');
    return this.#closing;
  };

  /** @param {object} [options] */
  createReadStream(options) {
    return require('../fs.js').createReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    return require('../fs.js').createWriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    const input = this.createReadStream(options);
    return require('../../../js/lib/readline.js').createInterface({ input, crlfDelay: Infinity });
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

/** @type {(path: unknown, flags: unknown, mode: unknown) => import('./steps.js').Steps} */
function* openHandle(path, flags, mode) {
  return new FileHandle(yield* operations.open(path, flags, mode));
}

/** @type {(path: unknown, flags: unknown, mode: unknown) => Promise<FileHandle>} */
const open = (path, flags, mode) => runPromised(openHandle(path, flags, mode));

module.exports = { open };
