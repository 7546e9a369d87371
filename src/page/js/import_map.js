'use strict';

// Import maps, as in https://html.spec.whatwg.org/#import-maps.

const { baseUrl } = require('native:net');
const { URL } = require('../../web/js/url.js');

/** The specifier maps by scope. The scope '' holds the top-level imports. `undefined` blocks a specifier. */
const scopes = /** @type {Map<string, Map<string, string | undefined>>} */ (new Map());

/** @type {(specifier: string, base: string) => string | undefined} */
function asUrl(specifier, base) {
  return URL.parse(specifier, /^\.{0,2}\//.test(specifier) ? base : undefined)?.toString();
}

/** @type {(value: any, what: string) => [string, any][]} */
function entriesOf(value, what) {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return Object.entries(value);
  throw new TypeError(`Failed to parse import map: ${what} must be a JSON object.`);
}

/**
 * An earlier map's rules win over a later one's.
 * @param {string} json
 */
function addImportMap(json) {
  const map = Object.fromEntries(entriesOf(JSON.parse(json), 'the top-level value'));
  const base = baseUrl();
  addRules('', entriesOf(map.imports ?? {}, '"imports"'), base);
  for (const [scope, imports] of entriesOf(map.scopes ?? {}, '"scopes"')) {
    const url = URL.parse(scope, base);
    if (url) addRules(url.toString(), entriesOf(imports, `the scope "${scope}"`), base);
  }
}

/** @type {(scope: string, imports: [string, unknown][], base: string) => void} */
function addRules(scope, imports, base) {
  const rules = scopes.get(scope) ?? new Map();
  scopes.set(scope, rules);
  for (const [specifier, address] of imports) {
    const key = asUrl(specifier, base) ?? specifier;
    const url = typeof address === 'string' ? asUrl(address, base) : undefined;
    if (key !== '' && !rules.has(key)) rules.set(key, key.endsWith('/') && !url?.endsWith('/') ? undefined : url);
  }
}

/**
 * The keys that equal `text` or are folders of it, longest first.
 * @type {(map: Map<string, unknown>, text: string) => string[]}
 */
function keysCovering(map, text) {
  const covers = (/** @type {string} */ key) =>
    key === '' || key === text || (key.endsWith('/') && text.startsWith(key));
  return [...map.keys()].filter(covers).sort((a, b) => b.length - a.length);
}

/**
 * The URL that `specifier` means in the module at `base`.
 * @type {(specifier: string, base: string) => string | undefined}
 */
function resolveSpecifier(specifier, base) {
  const url = asUrl(specifier, base);
  const wanted = url ?? specifier;
  for (const scope of keysCovering(scopes, base)) {
    const rules = /** @type {Map<string, string | undefined>} */ (scopes.get(scope));
    const [key] = keysCovering(rules, wanted);
    if (key === undefined) continue;
    const address = rules.get(key);
    if (address === undefined || key === wanted) return address;
    const inside = URL.parse(wanted.slice(key.length), address)?.toString();
    return inside?.startsWith(address) ? inside : undefined;
  }
  return url;
}

module.exports = { addImportMap, resolveSpecifier };
