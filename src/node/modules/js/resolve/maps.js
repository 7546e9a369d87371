'use strict';
// A package's `exports` and `imports`: maps from names to URLs, with patterns, conditions and fallbacks.

const { URL, pathToFileURL } = require('../../../js/lib/url.js');
const failures = require('./failures.js');

/** @import { Package } from './packages.js' */

/**
 * @typedef {object} Lookup
 * @property {Package} owner
 * @property {'exports' | 'imports'} field
 * @property {string} name A subpath such as `./part`, or a `#name`.
 * @property {'require' | 'import'} way
 * @property {string} [importer] For messages.
 * @property {(specifier: string) => any} [findPackage] Given if a target may name another package.
 */

/**
 * The key that a name matched, and what its `*` stood for.
 * @typedef {{ key: string, wildcard?: string }} Match
 */

/** Besides `require` or `import`. */
const CONDITIONS = ['default', 'node', 'node-addons', 'module-sync'];

/**
 * An exact key goes before any pattern. Of those, the longest prefix wins, and then the longest key.
 * @type {(map: object, name: string) => Match | undefined}
 */
function bestMatch(map, name) {
  if (Object.hasOwn(map, name) && !name.includes('*') && !name.endsWith('/')) return { key: name };
  const matches = Object.keys(map).flatMap((key) => {
    const [prefix, suffix, excess] = key.split('*');
    if (suffix === undefined || excess !== undefined || name.length < key.length) return [];
    if (!name.startsWith(prefix) || !name.endsWith(suffix)) return [];
    return { key, wildcard: name.slice(prefix.length, name.length - suffix.length) };
  });
  return matches.sort((a, b) => b.key.indexOf('*') - a.key.indexOf('*') || b.key.length - a.key.length)[0];
}

/**
 * Whether a path has a segment that could lead out of its package, however that is spelt.
 * @param {string} path
 */
function mayEscape(path) {
  const decoded = (/** @type {string} */ segment) =>
    segment.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
  return path.split(/[/\\]/).some((segment) => /^(\.\.?|node_modules)$/i.test(decoded(segment)));
}

/** @type {(lookup: Lookup, match: Match, target: string) => any} */
function followPath(lookup, { key, wildcard }, target) {
  const { owner, field, name, importer, findPackage } = lookup;
  const filled = wildcard === undefined ? target : target.split('*').join(wildcard);
  if (findPackage && !/^\.{0,2}\//.test(target) && !URL.canParse(target)) return findPackage(filled);
  if (!target.startsWith('./') || mayEscape(target.slice(2))) throw failures.invalidTarget(lookup, key, target);
  if (wildcard !== undefined && mayEscape(wildcard)) {
    const reason = `request is not a valid match in pattern "${key}" for the "${field}" resolution of ${owner.file}`;
    throw failures.invalidSpecifier(name, reason, importer);
  }
  return new URL(filled, pathToFileURL(owner.file));
}

/**
 * Takes the first target that is valid and applies, whether or not its file exists. If none is, the last refusal stands.
 * @type {(lookup: Lookup, match: Match, targets: unknown[]) => any}
 */
function followFallbacks(lookup, match, targets) {
  /** @type {unknown} */
  let refusal = targets.length === 0 ? null : undefined;
  for (const target of targets) {
    try {
      const url = follow(lookup, match, target);
      if (url) return url;
      if (url === null) refusal = null;
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error).code !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
      refusal = error;
    }
  }
  if (refusal) throw refusal;
  return refusal;
}

/** @type {(lookup: Lookup, match: Match, branches: object) => any} */
function followConditions(lookup, match, branches) {
  // The order of the keys matters, and an object does not keep that of numbers.
  if (Object.keys(branches).some((key) => /^(0|[1-9]\d*)(\.\d*[1-9])?$/.test(key))) {
    throw failures.invalidMap(lookup, '"exports" cannot contain numeric property keys.');
  }
  for (const [condition, target] of Object.entries(branches)) {
    const url = condition === lookup.way || CONDITIONS.includes(condition) ? follow(lookup, match, target) : undefined;
    if (url !== undefined) return url;
  }
  return undefined;
}

/**
 * Gives a URL, or null if the target forbids the name, or undefined if none of its conditions applies.
 * @type {(lookup: Lookup, match: Match, target: unknown) => any}
 */
function follow(lookup, match, target) {
  if (target === null) return null;
  if (typeof target === 'string') return followPath(lookup, match, target);
  if (Array.isArray(target)) return followFallbacks(lookup, match, target);
  if (typeof target === 'object') return followConditions(lookup, match, target);
  throw failures.invalidTarget(lookup, match.key, String(target));
}

/**
 * `exports` may leave out the key `.`, if it has no other.
 * @param {Lookup} lookup
 */
function subpathsOf(lookup) {
  const { exports } = lookup.owner;
  const areSubpaths = typeof exports === 'string' ? [] : Object.keys(exports).map((key) => key.startsWith('.'));
  if (!areSubpaths.includes(true)) return { '.': exports };
  if (!areSubpaths.includes(false)) return exports;
  throw failures.invalidMap(
    lookup,
    `"exports" cannot contain some keys starting with '.' and some not. The exports object must either be an object ` +
      'of package subpath keys or an object of main entry condition name keys only.',
  );
}

/** @type {(lookup: Lookup, map: any) => any} */
function lookUp(lookup, map) {
  const match = bestMatch(map, lookup.name);
  return match && follow(lookup, match, map[match.key]);
}

/**
 * The URL that a package exports under a subpath.
 * @type {(owner: Package, name: string, way: Lookup['way'], importer?: string) => any}
 */
function exported(owner, name, way, importer) {
  /** @type {Lookup} */
  const lookup = { owner, field: 'exports', name, way, importer };
  const url = lookUp(lookup, subpathsOf(lookup));
  if (!url) throw failures.notExported(lookup);
  return url;
}

module.exports = { exported, lookUp };
