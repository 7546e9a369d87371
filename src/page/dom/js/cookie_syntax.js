'use strict';

// The text that a script gives `document.cookie`, read as in RFC 6265.

/** In bytes, for a name and its value together. */
const MAX_SIZE = 4096;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const trim = (/** @type {string} */ text) => text.replace(/^[ \t]+|[ \t]+$/g, '');
const hasControl = (/** @type {string} */ text) => /[^ -~\x80-\uffff]/.test(text);
const sizeOf = (/** @type {string} */ text) => encodeURIComponent(text).replace(/%../g, '.').length;

/** @type {(text: string) => [before: string, after?: string]} */
function splitAtEquals(text) {
  const at = text.indexOf('=');
  return at < 0 ? [trim(text)] : [trim(text.slice(0, at)), trim(text.slice(at + 1))];
}

/**
 * Returns nothing for text that sets no cookie. The attributes' names are in lower case, and the last of each counts.
 * @param {string} text
 */
function parseCookie(text) {
  const [pair, ...rest] = text.toWellFormed().split(';');
  const [before, after] = splitAtEquals(pair);
  const [name, value] = after === undefined ? ['', before] : [before, after];
  if (name === '' && (value === '' || value.includes('='))) return undefined;
  if (sizeOf(name + value) > MAX_SIZE) return undefined;
  const attributes = new Map(rest.map(splitAtEquals).map(([key, given = '']) => [key.toLowerCase(), given]));
  return [name, value, ...attributes.values()].some(hasControl) ? undefined : { name, value, attributes };
}

/**
 * The time that an `Expires` attribute means, or NaN. Its parts may come in any order, and it is always in UTC.
 * @param {string} text
 */
function parseCookieDate(text) {
  const words = text.toLowerCase().split(/[^\da-z:]+/);
  const month = words.map((word) => MONTHS.indexOf(word.slice(0, 3))).find((index) => index >= 0);
  const time = words.find((word) => /^\d+:\d+:\d+/.test(word))?.split(':');
  const numbers = words.filter((word) => /^\d+$/.test(word));
  const dayAt = numbers.findIndex((word) => word.length <= 2);
  if (month === undefined || time === undefined || dayAt < 0) return NaN;
  const [day, year] = [...numbers.splice(dayAt, 1), ...numbers].map(Number);
  const century = year < 70 ? 2000 : year < 100 ? 1900 : 0;
  return Date.UTC(century + year, month, day, ...time.map((part) => parseInt(part, 10)));
}

module.exports = { parseCookie, parseCookieDate };
