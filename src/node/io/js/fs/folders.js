'use strict';
// The operations that make, list, copy and remove folders.

const native = require('native:fs');
const { version } = require('native:node');
const { validateBoolean, validateObject } = require('../../../js/lib/validators.js');
const { toMode, toOptions, toPath, toPathText } = require('./arguments.js');
const { encodedName } = require('./names.js');
const { awaited, together, tolerating } = require('./steps.js');

/** @import { Steps } from './steps.js' */

const errors = () => require('../../../js/lib/errors.js');
const paths = () => require('../../../js/lib/path.js');
const stats = () => require('./stats.js');

/** @type {(path: string, follow: boolean, ...tolerated: string[]) => Steps} */
function* look(path, follow, ...tolerated) {
  const numbers = yield* tolerating([native.stat, path, follow], ...tolerated);
  return numbers && stats().toStats(numbers);
}

/**
 * Gives the first folder that it had to make.
 * @type {(path: string, mode: number) => Steps}
 */
function* makeWithParents(path, mode) {
  try {
    yield [native.mkdir, path, mode];
    return path;
  } catch (error) {
    const [{ code }, parent] = [/** @type {any} */ (error), paths().dirname(path)];
    if (code === 'EEXIST' && (yield* look(path, true)).isDirectory()) return undefined;
    if (code !== 'ENOENT' || parent === path) throw error;
    const first = yield* makeWithParents(parent, mode);
    // Another call may have made it meanwhile.
    const isMade = yield* tolerating([native.mkdir, path, mode], 'EEXIST');
    return first ?? (isMade && path);
  }
}

/** @type {(path: unknown, options?: any) => Steps} */
function* mkdir(path, options) {
  const mode = toMode((typeof options === 'object' ? options?.mode : options) ?? 0o777);
  if (options?.recursive !== undefined) validateBoolean(options.recursive, 'options.recursive');
  if (!options?.recursive) return yield [native.mkdir, toPath(path), mode];
  const first = yield* makeWithParents(toPathText(path), mode);
  return version === 10 ? undefined : first;
}

/** @type {(path: unknown, given?: unknown) => Steps} */
function* readdir(path, given) {
  const { encoding, recursive, withFileTypes } = toOptions(given);
  const entries = [];
  // Folders are listed level by level: the loop also visits those that it appends.
  const folders = [{ folder: toPathText(path), prefix: '' }];
  for (const { folder, prefix } of folders) {
    const [names, kinds] = prefix === '' ? yield [native.readdir, folder] : native.readdir(undefined, folder);
    for (let i = 0; i < names.length; i++) {
      const name = encodedName(withFileTypes ? names[i] : prefix + names[i], encoding);
      entries.push(withFileTypes ? stats().toDirent(name, kinds[i], folder) : name);
      if (recursive && kinds[i] === native.constants.S_IFDIR) {
        folders.push({ folder: paths().join(folder, names[i]), prefix: `${prefix}${names[i]}/` });
      }
    }
  }
  return entries;
}

/** @type {(path: unknown, given?: any) => Steps} */
function* opendir(path, given) {
  const entries = yield* readdir(path, { ...toOptions(given), withFileTypes: true });
  return new (require('./dir.js').Dir)(path, entries);
}

/** @type {(path: unknown, options?: any) => Steps} */
function* rmdir(path, options) {
  if (version !== 10 && options?.recursive !== undefined) {
    throw errors().ERR_INVALID_ARG_VALUE('options.recursive', options.recursive, 'is no longer supported');
  }
  yield [native.rmdir, toPath(path)];
}

/** @type {(path: string) => Steps} */
function* removeTree(path) {
  const found = yield* look(path, false, 'ENOENT');
  if (!found) return;
  if (!found.isDirectory()) return void (yield* tolerating([native.unlink, path], 'ENOENT'));
  if (yield* tolerating([native.rmdir, path], 'ENOTEMPTY', 'EEXIST')) return;
  const [names] = yield [native.readdir, path];
  if (names.length > 0) yield [together, names.map((/** @type {string} */ name) => removeTree(`${path}/${name}`))];
  yield* tolerating([native.rmdir, path], 'ENOENT');
}

/** @type {(path: unknown, options?: any) => Steps} */
function* rm(path, options = {}) {
  const text = toPathText(path);
  validateObject(options, 'options');
  const found = yield* look(text, false, ...(options.force ? ['ENOENT'] : []));
  if (found?.isDirectory() && !options.recursive) {
    const message = `Path is a directory: rm returned EISDIR (is a directory) ${text}`;
    throw Object.assign(errors().coded(Error, 'ERR_FS_EISDIR', message), { errno: 21, syscall: 'rm', path: text });
  }
  yield* removeTree(text);
}

/** @type {(from: string, to: string, options: Record<string, any>) => Steps} */
function* copyTree(from, to, options) {
  const refusal = (/** @type {string} */ code, /** @type {string} */ text) => errors().coded(Error, code, text);
  if (options.filter && !(yield [awaited, options.filter(from, to)])) return;
  const source = yield* look(from, !!options.dereference);
  const target = yield* look(to, !!options.dereference, 'ENOENT');
  if (source.isDirectory()) {
    if (!options.recursive)
      throw refusal('ERR_FS_EISDIR', `Recursive option not enabled, cannot copy a directory: ${from}`);
    if (target && !target.isDirectory()) {
      throw refusal('ERR_FS_CP_DIR_TO_NON_DIR', `Cannot overwrite non-directory ${to} with directory ${from}`);
    }
    yield* makeWithParents(to, 0o777);
    const [names] = yield [native.readdir, from];
    for (const name of names) yield* copyTree(paths().join(from, name), paths().join(to, name), options);
    return void (target || (yield [native.chmod, to, true, source.mode]));
  }
  if (target?.isDirectory()) {
    throw refusal('ERR_FS_CP_NON_DIR_TO_DIR', `Cannot overwrite directory ${to} with non-directory ${from}`);
  }
  if (target && options.force === false) {
    if (options.errorOnExist) throw refusal('ERR_FS_CP_EEXIST', `Target already exists: ${to}`);
    return;
  }
  if (target?.ino === source.ino && target.dev === source.dev) {
    throw refusal('ERR_FS_CP_EINVAL', `src and dest cannot be the same ${to}`);
  }
  yield* target ? removeTree(to) : makeWithParents(paths().dirname(to), 0o777);
  if (source.isSymbolicLink()) {
    const link = yield [native.readlink, from];
    return yield [native.symlink, options.verbatimSymlinks ? link : paths().resolve(from, '..', link), to];
  }
  yield [native.copyFile, from, to, false];
  if (options.preserveTimestamps) yield [native.utimes, to, true, source.atimeMs / 1000, source.mtimeMs / 1000];
}

/** @type {(from: unknown, to: unknown, options?: any) => Steps} */
function* cp(from, to, options = {}) {
  const [source, target] = [toPathText(from, 'src'), toPathText(to, 'dest')];
  validateObject(options, 'options');
  if (`${paths().resolve(target)}/`.startsWith(paths().resolve(source).replace(/\/?$/, '/'))) {
    throw errors().coded(
      Error,
      'ERR_FS_CP_EINVAL',
      `Cannot copy ${source} to itself or a subdirectory of self ${target}`,
    );
  }
  yield* copyTree(source, target, options);
}

module.exports = { cp, mkdir, opendir, readdir, rm, rmdir };
