'use strict';
// Node's `querystring`.

const { parseQuery } = require('native:url');

/** @type {(text: unknown) => string} */
const escape = (text) => encodeURIComponent(String(text));

/**
 * Unlike `decodeURIComponent`, this takes a broken escape as it stands.
 * @type {(text: string) => string}
 */
const unescape = (text) => parseQuery(`=${text.replace(/[+&]/g, encodeURIComponent)}`)[0][1];

/** @type {(value: unknown) => string} */
const asText = (value) =>
  ['string', 'boolean', 'bigint'].includes(typeof value) || Number.isFinite(value) ? String(value) : '';

/** @type {(object: any, separator?: string, equals?: string, options?: any) => string} */
function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = options?.encodeURIComponent ?? querystring.escape;
  const fields = Object.entries(object).flatMap(([name, values]) =>
    [values].flat().map((value) => `${encode(name)}${equals || '='}${encode(asText(value))}`),
  );
  return fields.join(separator || '&');
}

/** @type {(query: unknown, separator?: string, equals?: string, options?: any) => Record<string, string | string[]>} */
function parse(query, separator, equals, options) {
  const object = Object.create(null);
  if (typeof query !== 'string') return object;
  const { maxKeys = 1000, decodeURIComponent: decode = querystring.unescape } = options ?? {};
  equals ||= '=';
  for (const field of query.split(separator || '&', maxKeys > 0 && maxKeys < Infinity ? maxKeys : undefined)) {
    if (field === '') continue;
    const [name, ...rest] = field.split(equals);
    const [key, value] = [name, rest.join(equals)].map((part) => decode(part.replaceAll('+', '%20')));
    if (Array.isArray(object[key])) object[key].push(value);
    else object[key] = key in object ? [object[key], value] : value;
  }
  return object;
}

const querystring = { decode: parse, encode: stringify, escape, parse, stringify, unescape };

module.exports = querystring;
