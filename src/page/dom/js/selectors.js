'use strict';

const { closest, parseSelector, queryAll, queryFirst } = require('native:dom');
const { domError } = require('../../../web/js/webidl.js');

/** @import { Node, Selector } from 'native:dom' */

const MAX_CACHED = 512;

/** @type {Map<string, Selector>} */
const cache = new Map();

/** @param {string} text */
function compile(text) {
  const known = cache.get(text);
  if (known !== undefined) return known;
  const selector = parseSelector(text, text.includes(':') ? require('./pseudo_classes.js').PSEUDO_CLASSES : {});
  if (selector === undefined) throw domError('SyntaxError', `'${text}' is not a valid selector.`);
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(text, selector);
  return selector;
}

/** @type {(root: Node, selector: string) => Node | null} */
const query = (root, selector) => queryFirst(root, compile(selector));

/** @type {(root: Node, selector: string, most?: number) => Node[]} */
const select = (root, selector, most) => queryAll(root, compile(selector), most);

/** @type {(element: Node, selector: string) => boolean} */
const matches = (element, selector) => closest(element, compile(selector), false) !== null;

/** @type {(element: Node, selector: string) => Node | null} */
const nearest = (element, selector) => closest(element, compile(selector), true);

/**
 * https://drafts.csswg.org/cssom/#serialize-an-identifier
 * @param {string} name
 */
function escapeIdentifier(name) {
  if (name === '-') return '\\-';
  return name.replace(/(?<=^-?)\d|[^-\w\x80-\uffff]/g, (character) => {
    if (character === '\0') return '\ufffd';
    return character < ' ' || /[\d\x7f]/.test(character)
      ? `\\${character.charCodeAt(0).toString(16)} `
      : `\\${character}`;
  });
}

module.exports = { escapeIdentifier, matches, nearest, query, select };
