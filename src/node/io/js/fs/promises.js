'use strict';
// `fs/promises`: the promise form of each operation in operations.js.

const { constants } = require('native:fs');
const { startQuickRead } = require('./quick-read.js');

const OPERATIONS =
  'access appendFile chmod chown copyFile cp lchown link lstat lutimes mkdir mkdtemp open opendir readFile readdir ' +
  'readlink realpath rename rm rmdir stat symlink truncate unlink utimes writeFile';

/** @type {(name: string, ...args: any[]) => Promise<any>} */
function run(name, ...args) {
  // Whoever passes a FileHandle in place of a path means its method.
  if (name.endsWith('File') && typeof args[0]?.fd === 'number' && name in args[0])
    return args[0][name](...args.slice(1));
  return require('./steps.js').runPromised(require('./operations.js').promise[name](...args));
}

/** @type {Record<string, any>} */
const promises = {};
for (const name of OPERATIONS.split(' ')) {
  promises[name] = Object.defineProperty(run.bind(undefined, name), 'name', { value: name });
}
for (const name of ['glob', 'statfs', 'watch']) {
  promises[name] = () => {
    throw require('../../../js/lib/errors.js').unsupported(`fs.promises.${name}`);
  };
}

module.exports = Object.assign(promises, {
  /** @type {(path: unknown, options: unknown) => Promise<unknown>} */
  readFile(path, options) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const isStarted = startQuickRead(path, options, (error, result) => (error ? reject(error) : resolve(result)));
    return isStarted ? promise : run('readFile', path, options);
  },

  /** @type {(path: unknown, flags: unknown, mode: unknown) => Promise<unknown>} */
  open: (path, flags, mode) => require('./file-handle.js').open(path, flags, mode),

  /** @type {(path: unknown, options: unknown) => Promise<unknown>} */
  realpath: (path, options) => run('realpathNative', path, options),
  constants,
});
