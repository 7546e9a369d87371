'use strict';
// What package.json files say, and which of them a file belongs to.

const { kindOf, readText } = require('native:sources');

/** @import { Format } from 'native:sources' */

/**
 * @typedef {object} Package
 * @property {string} file The path of its package.json.
 * @property {string} [name]
 * @property {string} [main]
 * @property {Format} [type]
 * @property {any} [exports]
 * @property {any} [imports]
 */

/**
 * By folder. A missing file is not remembered, since the script may yet write it.
 * @type {Map<string, Package>}
 */
const known = new Map();

/** @param {string} path */
const directoryOf = (path) => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) || '/' : '.');

/** @type {(folder: string, name: string) => string} */
const within = (folder, name) => (folder.endsWith('/') ? folder + name : `${folder}/${name}`);

/**
 * The folder, and then each one above it.
 * @param {string} folder
 */
function ancestry(folder) {
  const folders = [folder];
  while (folder !== '/' && folder !== '.') folders.push((folder = directoryOf(folder)));
  return folders;
}

/** @type {(file: string, text: string) => Package | undefined} */
function parse(file, text) {
  let json;
  try {
    json = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (Object(json) !== json || Array.isArray(json)) return undefined;
  const { name, main, type, exports, imports } = json;
  if ([name, type].some((field) => field !== undefined && typeof field !== 'string')) return undefined;
  const asMap = (/** @type {unknown} */ field) =>
    field !== null && /^(object|string)$/.test(typeof field) ? field : undefined;
  return {
    file,
    name,
    main: typeof main === 'string' && main !== '' ? main : undefined,
    type: type === 'module' || type === 'commonjs' ? type : undefined,
    exports: asMap(exports),
    imports: asMap(imports),
  };
}

/**
 * The package whose package.json is in this very folder.
 * @param {string} folder
 * @param {string} [occasion] Words for the error, if the file is invalid.
 */
function packageIn(folder, occasion = '') {
  const file = within(folder, 'package.json');
  if (known.has(folder) || kindOf(file) !== 'file') return known.get(folder);
  const found = parse(file, readText(file));
  if (!found) throw require('./failures.js').invalidConfig(file, occasion);
  known.set(folder, found);
  return found;
}

/**
 * The nearest package above a file. What is installed in `node_modules` is no part of the project around it.
 * @param {string} file
 */
function packageAround(file) {
  for (const folder of ancestry(directoryOf(file))) {
    if (folder.endsWith('/node_modules')) break;
    const found = packageIn(folder);
    if (found) return found;
  }
  return undefined;
}

/** @param {string} file */
const extensionOf = (file) => /[^/](\.[^./]*)$/.exec(file)?.[1] ?? '';

/**
 * Undefined if the file's syntax decides.
 * @param {string} file
 * @returns {Format | undefined}
 */
function formatOf(file) {
  const extension = extensionOf(file);
  if (extension === '.mjs') return 'module';
  if (extension === '.cjs') return 'commonjs';
  return extension === '.js' || extension === '' ? packageAround(file)?.type : undefined;
}

/**
 * Splits `name/rest` into a package's name and the subpath `./rest`. Undefined if no package can have that name.
 * @param {string} specifier
 */
function splitSpecifier(specifier) {
  const isScoped = specifier.startsWith('@');
  const name = specifier.split('/', isScoped ? 2 : 1).join('/');
  if (/^\.|[%\\]/.test(name) || (isScoped && !name.includes('/'))) return undefined;
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

module.exports = { ancestry, directoryOf, extensionOf, formatOf, packageAround, packageIn, splitSpecifier, within };
