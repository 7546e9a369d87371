'use strict';
// The ways in which resolution fails, with the classes, codes and messages that Node gives them.

const { coded } = require('../../../js/lib/errors.js');

/** @import { Lookup } from './maps.js' */

/** @param {string | undefined} importer */
const from = (importer) => (importer === undefined ? '' : ` imported from ${importer}`);

/** @type {(file: string, occasion: string, reason?: string) => Error} */
const invalidConfig = (file, occasion, reason) =>
  coded(Error, 'ERR_INVALID_PACKAGE_CONFIG', `Invalid package config ${file}${occasion}.${reason ? ` ${reason}` : ''}`);

/** @type {(lookup: Lookup, reason: string) => Error} */
function invalidMap({ owner, importer }, reason) {
  const occasion =
    importer === undefined ? '' : ` while importing ${require('../../../js/lib/url.js').pathToFileURL(importer)}`;
  return invalidConfig(owner.file, occasion, reason);
}

/** @type {(specifier: string, reason: string, importer?: string) => Error} */
const invalidSpecifier = (specifier, reason, importer) =>
  coded(TypeError, 'ERR_INVALID_MODULE_SPECIFIER', `Invalid module "${specifier}" ${reason}${from(importer)}`);

/** @type {(lookup: Lookup, key: string, target: string) => Error} */
function invalidTarget({ field, owner, importer }, key, target) {
  const quoted = JSON.stringify(target);
  const subject = key === '.' ? `main target ${quoted} defined` : `target ${quoted} defined for '${key}'`;
  const hint = field === 'exports' && target !== '' && !target.startsWith('./') ? '; targets must start with "./"' : '';
  const message = `Invalid "${field}" ${subject} in the package config ${owner.file}${from(importer)}${hint}`;
  return coded(Error, 'ERR_INVALID_PACKAGE_TARGET', message);
}

/** @type {(lookup: Lookup) => Error} */
function notExported({ name, owner, importer }) {
  const subject = name === '.' ? 'No "exports" main defined' : `Package subpath '${name}' is not defined by "exports"`;
  return coded(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', `${subject} in ${owner.file}${from(importer)}`);
}

/** @type {(specifier: string, file: string | undefined, importer: string) => Error} */
function importNotDefined(specifier, file, importer) {
  const message = `Package import specifier "${specifier}" is not defined${file ? ` in package ${file}` : ''}`;
  return coded(TypeError, 'ERR_PACKAGE_IMPORT_NOT_DEFINED', message + from(importer));
}

/** @type {(kind: 'module' | 'package', name: string, importer: string) => Error} */
const notImported = (kind, name, importer) =>
  coded(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find ${kind} '${name}'${from(importer)}`);

/** @type {(path: string, importer: string) => Error} */
function folderImported(path, importer) {
  const message = `Directory import '${path}' is not supported resolving ES modules${from(importer)}`;
  return coded(Error, 'ERR_UNSUPPORTED_DIR_IMPORT', message);
}

/** @type {(specifier: string, importer: string) => Error} */
function importerIsNoFile(specifier, importer) {
  const reason = 'Invalid relative URL or base scheme is not hierarchical.';
  const message = `Failed to resolve module specifier "${specifier}" from "${importer}": ${reason}`;
  return coded(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
}

/** @type {(name: string, details?: object, advice?: string) => Error} */
const notRequired = (name, details, advice = '') =>
  Object.assign(new Error(`Cannot find module '${name}'${advice}`), { code: 'MODULE_NOT_FOUND' }, details);

module.exports = {
  folderImported,
  importNotDefined,
  importerIsNoFile,
  invalidConfig,
  invalidMap,
  invalidSpecifier,
  invalidTarget,
  notExported,
  notImported,
  notRequired,
};
