'use strict';
// The operations on names and on what is known about a file.

const native = require('native:fs');
const { validateInteger } = require('../../../js/lib/validators.js');
const { buffers, encoded, isUtf8 } = require('../bytes.js');
const { toDescriptor, toMode, toOptions, toOwner, toPath, toPathText, toSeconds } = require('./arguments.js');
const { tolerating } = require('./steps.js');

/** @import { Step, Steps } from './steps.js' */

/** @type {(name: string, encoding: unknown) => any} */
const encodedName = (name, encoding) =>
  !encoding || isUtf8(encoding) ? name : encoded(buffers().from(name), encoding);

/**
 * An operation of one step and no result.
 * @param {(...args: any[]) => Step} toStep
 * @returns {(...args: any[]) => Steps}
 */
const single = (toStep) =>
  function* (...args) {
    yield toStep(...args);
  };

/**
 * The operations that exist for a path, for a link itself (`l`) and for an open file (`f`).
 * @param {(file: any) => unknown} toFile
 * @param {boolean} follow
 */
const family = (toFile, follow) => ({
  /** @type {(file: unknown, options?: any) => Steps} */
  *stat(file, options) {
    const codes = options?.throwIfNoEntry === false ? ['ENOENT', 'ENOTDIR'] : [];
    const numbers = yield* tolerating([native.stat, toFile(file), follow], ...codes);
    return numbers && require('./stats.js').toStats(numbers, options);
  },
  chmod: single((file, mode) => [native.chmod, toFile(file), follow, toMode(mode)]),
  chown: single((file, uid, gid) => [native.chown, toFile(file), follow, toOwner(uid, 'uid'), toOwner(gid, 'gid')]),
  utimes: single((file, a, m) => [native.utimes, toFile(file), follow, toSeconds(a, 'atime'), toSeconds(m, 'mtime')]),
});

/** @type {(mode: any) => number} */
function toBits(mode) {
  validateInteger((mode ??= 0), 'mode', 0, 7);
  return mode;
}

/** @type {(path: unknown, given?: unknown) => Steps} */
function* readlink(path, given) {
  const { encoding } = toOptions(given);
  return encodedName(yield [native.readlink, toPath(path)], encoding);
}

/** @type {(path: unknown, given?: unknown) => Steps} */
function* realpathNative(path, given) {
  const { encoding } = toOptions(given);
  return encodedName(yield [native.realpath, toPath(path)], encoding);
}

/**
 * Node looks at each name on the way in a step of its own, and an error names the first that is missing.
 * @type {(path: unknown, given?: unknown) => Steps}
 */
function* realpath(path, given) {
  const { encoding } = toOptions(given);
  const absolute = require('../../../js/lib/path.js').resolve(toPathText(path));
  let reached = '';
  for (const name of absolute.split('/').filter(Boolean)) yield [native.stat, (reached += `/${name}`), false];
  return encodedName(native.realpath(undefined, absolute), encoding);
}

/** @type {(prefix: unknown, given?: unknown) => Steps} */
function* mkdtemp(prefix, given) {
  const { encoding } = toOptions(given);
  return encodedName(yield [native.mkdtemp, toPath(prefix, 'prefix')], encoding);
}

const [byPath, byLink, byDescriptor] = [family(toPath, true), family(toPath, false), family(toDescriptor, true)];
const fsync = single((fd) => [native.sync, toDescriptor(fd)]);

module.exports = {
  encodedName,
  realpathNative,
  onPaths: {
    ...byPath,
    lstat: byLink.stat,
    lchown: byLink.chown,
    lutimes: byLink.utimes,
    access: single((path, mode) => [native.access, toPath(path), toBits(mode)]),
    copyFile: single((from, to, mode) => {
      const isExclusive = (toBits(mode) & native.constants.COPYFILE_EXCL) !== 0;
      return [native.copyFile, toPath(from, 'src'), toPath(to, 'dest'), isExclusive];
    }),
    link: single((existing, path) => [native.link, toPath(existing, 'existingPath'), toPath(path, 'newPath')]),
    mkdtemp,
    readlink,
    realpath,
    rename: single((from, to) => [native.rename, toPath(from, 'oldPath'), toPath(to, 'newPath')]),
    symlink: single((target, path) => [native.symlink, toPath(target, 'target'), toPath(path)]),
    unlink: single((path) => [native.unlink, toPath(path)]),
  },
  onDescriptors: {
    close: single((fd) => [native.close, toDescriptor(fd)]),
    fchmod: byDescriptor.chmod,
    fchown: byDescriptor.chown,
    fdatasync: fsync,
    fstat: byDescriptor.stat,
    fsync,
    futimes: byDescriptor.utimes,
  },
};
