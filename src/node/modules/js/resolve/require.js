'use strict';
// What a request means to `require`: a path, for which extensions and folders are tried. This follows the algorithm in
// Node's documentation of CommonJS modules.

const { kindOf, realPath } = require('native:sources');
const resolve = require('../../../js/lib/path.js').resolve;
const { packageAround, packageIn, splitSpecifier } = require('./packages.js');
const { asFile, entryOf } = require('./paths.js');

/** @import { Package } from './packages.js' */

const failures = () => require('./failures.js');
const imports = () => require('./import.js');

/** @type {string[] | undefined} */
let fromEnvironment;

/** Where packages are looked for after the last `node_modules`. */
function globalFolders() {
  if (fromEnvironment) return fromEnvironment;
  const { NODE_PATH = '', HOME } = Object.fromEntries(require('native:process').environment());
  const atHome = HOME ? [resolve(HOME, '.node_modules'), resolve(HOME, '.node_libraries')] : [];
  return (fromEnvironment = [...NODE_PATH.split(':').filter(Boolean), ...atHome]);
}

/** @param {string} request */
const isRelative = (request) => /^\.($|[./])/.test(request);

/**
 * A target of `exports` or `imports` must be a file as it stands.
 * @type {(url: any, owner: Package) => string}
 */
function fileAt(url, owner) {
  const path = imports().pathAt(url);
  if (kindOf(path) !== 'file') throw failures().notRequired(path, { path: owner.file });
  return path;
}

/** @type {(owner: Package, subpath: string) => string} */
const exportedFile = (owner, subpath) => fileAt(require('./maps.js').exported(owner, subpath, 'require'), owner);

/**
 * What the requirer's own package makes of a `#name`, or of its own name.
 * @type {(request: string, requirer: string) => string | undefined}
 */
function inOwnPackage(request, requirer) {
  const own = packageAround(requirer);
  if (own?.imports !== undefined && request.startsWith('#')) {
    try {
      return fileAt(imports().findInImports(request, requirer, 'require'), own);
    } catch (error) {
      throw /** @type {{ code?: string }} */ (error).code === 'ERR_MODULE_NOT_FOUND'
        ? failures().notRequired(request)
        : error;
    }
  }
  if (own?.exports === undefined || own.name === undefined || !`${request}/`.startsWith(`${own.name}/`))
    return undefined;
  return exportedFile(own, `.${request.slice(own.name.length)}`);
}

/** @type {(request: string, folder: string, extensions: string[]) => string | undefined} */
function inFolder(request, folder, extensions) {
  const parts = request.startsWith('/') ? undefined : splitSpecifier(request);
  const installed = parts && packageIn(resolve(folder, parts.name));
  if (parts && installed?.exports !== undefined) return exportedFile(installed, parts.subpath);

  const path = resolve(folder, request);
  const meansFolder = /(^|\/)\.{0,2}$/.test(request);
  const file = meansFolder ? undefined : asFile(path, extensions);
  if (file !== undefined || kindOf(path) !== 'folder') return file;
  const owner = packageIn(path);
  const entry = entryOf(path, owner?.main, extensions);
  if (entry !== undefined || owner?.main === undefined) return entry;
  const advice = '. Please verify that the package.json has a valid "main" entry';
  throw failures().notRequired(resolve(path, owner.main), { path: owner.file, requestPath: request }, advice);
}

/**
 * The real path of the file, or undefined if there is none.
 * @param {string} request
 * @param {string | null | undefined} requirer
 * @param {string[]} folders Where to look, in order.
 * @param {string[]} extensions
 */
function resolveRequire(request, requirer, folders, extensions) {
  let file = requirer ? inOwnPackage(request, requirer) : undefined;
  for (const folder of request.startsWith('/') ? ['/'] : folders) file ??= inFolder(request, folder, extensions);
  return file && realPath(file);
}

module.exports = { globalFolders, isRelative, resolveRequire };
