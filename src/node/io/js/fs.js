'use strict';
// `fs`: the `Sync` and callback forms of each operation in fs/operations.js.

const native = require('native:fs');
const { startQuickRead } = require('./fs/quick-read.js');

const { quickRead } = native;

/** @import { Done } from 'native:fs' */

const OPERATIONS =
  'access appendFile chmod chown close copyFile cp fchmod fchown fdatasync fstat fsync ftruncate futimes lchown link ' +
  'lstat lutimes mkdir mkdtemp open opendir read readFile readdir readlink readv realpath rename rm rmdir stat ' +
  'symlink truncate unlink utimes write writeFile writev';
const LACKING = 'glob globSync openAsBlob statfs statfsSync unwatchFile watch watchFile';
/** These give a count and the caller's buffer: a callback gets both, and the `Sync` form only the count. */
const COUNTING = ['read', 'readv', 'write', 'writev'];
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

const operations = () => require('./fs/operations.js');
const steps = () => require('./fs/steps.js');
/** @type {(value: unknown, name: string) => void} */
const validateFunction = (value, name) => require('../../js/lib/validators.js').validateFunction(value, name);

/** @type {(name: string, method: Function) => any} */
const named = (name, method) => Object.defineProperty(method, 'name', { value: name });

/** @type {(name: string) => (...args: unknown[]) => any} */
const syncForm = (name) =>
  named(`${name}Sync`, (/** @type {unknown[]} */ ...args) => {
    const result = steps().runNow(operations().sync[name](...args));
    return COUNTING.includes(name) ? Object.values(result)[0] : result;
  });

/** @type {(name: string) => (...args: any[]) => void} */
const callbackForm = (name) =>
  named(name, (/** @type {any[]} */ ...args) => {
    const last = args.findLastIndex((argument) => typeof argument === 'function');
    const [callback] = last < 0 ? args.slice(1).slice(-1) : args.splice(last);
    validateFunction(callback, 'cb');
    steps().runInPool(operations().callback[name](...args), (error, result) => {
      if (error) callback(error);
      else if (COUNTING.includes(name)) callback(null, ...Object.values(result));
      else if (result === undefined) callback(null);
      else callback(null, result);
    });
  });

/** @type {Record<string, any>} */
const fs = {};
for (const name of OPERATIONS.split(' ')) {
  fs[name] = callbackForm(name);
  fs[`${name}Sync`] = syncForm(name);
}
for (const name of COUNTING) {
  fs[name][PROMISIFIED] = (/** @type {unknown[]} */ ...args) =>
    new Promise((resolve, reject) =>
      steps().runInPool(operations().callback[name](...args), (error, result) =>
        error ? reject(error) : resolve(result),
      ),
    );
}
for (const name of LACKING.split(' ')) {
  fs[name] = () => {
    throw require('../../js/lib/errors.js').unsupported(`fs.${name}`);
  };
}
fs.realpath.native = callbackForm('realpathNative');
fs.realpathSync.native = syncForm('realpathNative');

const general = { close: fs.close, readFile: fs.readFile, readFileSync: fs.readFileSync };

/** @type {Done} */
function throwIfFailed(error) {
  if (error) throw error;
}

/** @param {unknown} path */
function toPathIfValid(path) {
  try {
    return require('./fs/arguments.js').toPath(path);
  } catch {
    return undefined;
  }
}

Object.assign(fs, {
  /** @type {(path: unknown, options: any, callback: any) => void} */
  readFile(path, options, callback) {
    if (callback === undefined && typeof options === 'function') {
      callback = options;
      options = undefined;
    }
    if (typeof callback !== 'function' || !startQuickRead(path, options, callback))
      general.readFile(path, options, callback);
  },

  /** @type {(path: any, options: unknown) => unknown} */
  readFileSync(path, options) {
    return quickRead(undefined, path, options) ?? general.readFileSync(path, options);
  },

  /** @type {(fd: unknown, callback: unknown) => void} */
  close: (fd, callback = throwIfFailed) => general.close(fd, callback),

  /** @type {(path: unknown, callback: (exists: boolean) => void) => void} */
  exists(path, callback) {
    validateFunction(callback, 'cb');
    const valid = toPathIfValid(path);
    if (valid === undefined) callback(false);
    else native.exists((_error, exists) => callback(exists), valid);
  },

  /** @param {unknown} path */
  existsSync(path) {
    const valid = toPathIfValid(path);
    return valid !== undefined && native.exists(undefined, valid);
  },

  /** @type {(path: unknown, options: unknown) => unknown} */
  createReadStream: (path, options) => new fs.ReadStream(path, options),
  /** @type {(path: unknown, options: unknown) => unknown} */
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
  constants: native.constants,
});
fs.exists[PROMISIFIED] = (/** @type {unknown} */ path) => new Promise((resolve) => fs.exists(path, resolve));

require('../../js/lib/lazy.js').defineLazily(fs, {
  Dir: () => require('./fs/dir.js').Dir,
  Dirent: () => require('./fs/stats.js').Dirent,
  Stats: () => require('./fs/stats.js').Stats,
  ReadStream: () => require('./fs/streams.js').ReadStream,
  WriteStream: () => require('./fs/streams.js').WriteStream,
  promises: () => require('./fs/promises.js'),
});

module.exports = fs;
