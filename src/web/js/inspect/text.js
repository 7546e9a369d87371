'use strict';
// Strings and numbers as inspect writes them.

/** @type {Record<string, string>} */
const ESCAPES = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\' };
// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\\\ud800-\udfff]/gu;
// eslint-disable-next-line no-control-regex
const TERMINAL_CODE = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()#]?[0-~]/g;

/** @param {string} character */
function escapeCharacter(character) {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  return ESCAPES[character] ?? (code > 0xff ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, '0')}`);
}

/** @type {(text: string) => string} */
const escape = (text) => text.replace(UNPRINTABLE, escapeCharacter);

/**
 * Wraps `text` in the first kind of quotation mark that it does not contain.
 * @param {string} text
 */
function quote(text) {
  const body = escape(text);
  if (!text.includes("'")) return `'${body}'`;
  if (!text.includes('"')) return `"${body}"`;
  if (!text.includes('`') && !text.includes('${')) return `\`${body}\``;
  return `'${body.replaceAll("'", "\\'")}'`;
}

/** @type {(value: number | bigint, separated?: boolean) => string} */
function numeral(value, separated) {
  if (Object.is(value, -0)) return '-0';
  let text = String(value);
  if (separated && !/[a-z]/.test(text)) {
    const [whole, fraction] = text.split('.');
    text = whole.replace(/\B(?=(\d{3})+$)/g, '_') + (fraction ? `.${fraction.replace(/\d{3}(?!$)/g, '$&_')}` : '');
  }
  return typeof value === 'bigint' ? `${text}n` : text;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(text: string) => string} */
const withoutTerminalCodes = (text) => text.replace(TERMINAL_CODE, '');

/**
 * How many columns `text` takes on a terminal.
 * @param {string} text
 * @returns {number}
 */
const widthOf = (text) => require('native:text').width(text.includes('\x1b') ? withoutTerminalCodes(text) : text);

module.exports = { counted, escape, numeral, quote, widthOf, withoutTerminalCodes };
