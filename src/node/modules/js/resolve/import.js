'use strict';
// What a specifier means to `import`: a URL, to which nothing is added. This follows the resolution algorithm in Node's
// documentation of ES modules.

const { kindOf, realPath } = require('native:sources');
const { isBuiltin } = require('../builtins.js');
const { URL, fileURLToPath, pathToFileURL } = require('../../../js/lib/url.js');
const failures = require('./failures.js');
const { ancestry, directoryOf, formatOf, packageAround, packageIn, splitSpecifier, within } = require('./packages.js');

/** @typedef {'require' | 'import'} Way */

const maps = () => require('./maps.js');

/**
 * The URL for `name` or `name/part`. Only the nearest folder of that name is tried.
 * @type {(specifier: string, importer: string, way: Way) => any}
 */
function findPackage(specifier, importer, way) {
  if (isBuiltin(specifier)) return new URL(`node:${specifier}`);
  const parts = splitSpecifier(specifier);
  if (!parts) throw failures.invalidSpecifier(specifier, 'is not a valid package name', importer);
  const { name, subpath } = parts;
  const own = packageAround(importer);
  if (own?.name === name && own.exports !== undefined) return maps().exported(own, subpath, way, importer);

  const folder = ancestry(directoryOf(importer))
    .map((above) => within(above, `node_modules/${name}`))
    .find((candidate) => kindOf(candidate) === 'folder');
  // In a URL, these characters would end the path.
  if (folder === undefined || /[?#]/.test(name)) throw failures.notImported('package', name, importer);
  const installed = packageIn(folder, ` while importing "${specifier}" from ${importer}`);
  if (installed?.exports !== undefined) return maps().exported(installed, subpath, way, importer);
  if (subpath !== '.') return new URL(subpath, pathToFileURL(`${folder}/`));
  const entry = require('./paths.js').entryOf(folder, installed?.main);
  if (entry === undefined)
    throw failures.notImported('package', within(folder, installed?.main ?? 'index.js'), importer);
  return pathToFileURL(entry);
}

/**
 * The URL for a `#name`.
 * @type {(name: string, importer: string, way: Way) => any}
 */
function findInImports(name, importer, way) {
  if (name === '#' || name.endsWith('/')) {
    throw failures.invalidSpecifier(name, 'is not a valid internal imports specifier name', importer);
  }
  const owner = packageAround(importer);
  const url =
    owner?.imports &&
    maps().lookUp(
      { owner, field: 'imports', name, way, importer, findPackage: (target) => findPackage(target, owner.file, way) },
      owner.imports,
    );
  if (!url) throw failures.importNotDefined(name, owner?.file, importer);
  return url;
}

/** @type {(specifier: string, parent: string) => any} */
function locate(specifier, parent) {
  if (isBuiltin(specifier) && !specifier.startsWith('node:')) return new URL(`node:${specifier}`);
  if (URL.canParse(specifier)) return new URL(specifier);
  if (!parent.startsWith('file:')) throw failures.importerIsNoFile(specifier, parent);
  if (/^(\/|\.\.?(\/|$))/.test(specifier)) return new URL(specifier, parent);
  return (specifier.startsWith('#') ? findInImports : findPackage)(specifier, fileURLToPath(parent), 'import');
}

/** @type {(url: any, importer?: string) => string} */
function pathAt(url, importer) {
  if (!/%(2f|5c)/i.test(url.pathname)) return fileURLToPath(url);
  throw failures.invalidSpecifier(url.pathname, 'must not include encoded "/" or "\\" characters', importer);
}

/**
 * A file that exists gets the URL of its real path. Any other file's URL comes with the reason why it cannot be imported.
 * @param {string} specifier
 * @param {string} parent The importer's URL.
 * @returns {{ url: string, failure?: Error }}
 */
function resolveImport(specifier, parent) {
  const url = locate(specifier, parent);
  if (url.protocol === 'node:' && URL.canParse(specifier)) return { url: specifier };
  if (url.protocol !== 'file:') return { url: url.href };
  const importer = parent.startsWith('file:') ? fileURLToPath(parent) : parent;
  const path = pathAt(url, importer);
  const kind = path.endsWith('/') ? 'folder' : kindOf(path);
  if (kind !== 'file') {
    const failure = kind ? failures.folderImported(path, importer) : failures.notImported('module', path, importer);
    return { url: url.href, failure: Object.assign(failure, { url: url.href }) };
  }
  const file = realPath(path);
  formatOf(file); // An invalid package.json fails here already.
  return { url: pathToFileURL(file).href + url.search + url.hash };
}

module.exports = { findInImports, pathAt, resolveImport };
