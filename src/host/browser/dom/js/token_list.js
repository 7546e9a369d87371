'use strict';

const { getAttribute } = require('native:dom');
const { INTERNAL, requireInternal } = require('../../../common/js/webidl.js');
const { ITEMS, defineList, itemsOf, toIndex } = require('./collections.js');
const { domError } = require('./errors.js');
const { changeAttribute } = require('./mutation.js');

/** @import { Node } from 'native:dom' */

const WHITESPACE = /[\t\n\f\r ]+/;

/**
 * Matching is slow in this engine, and pages use few distinct tokens and lists. So both are remembered, up to this
 * many.
 */
const MAX_REMEMBERED = 1024;

/** @type {Map<string, readonly string[]>} */
const parsed = new Map();

/** @type {(text: string) => readonly string[]} */
function parse(text) {
  let tokens = parsed.get(text);
  if (tokens === undefined) {
    if (parsed.size >= MAX_REMEMBERED) parsed.clear();
    parsed.set(text, (tokens = [...new Set(text.split(WHITESPACE))].filter((token) => token !== '')));
  }
  return tokens;
}

/** @param {unknown} value */
function toToken(value) {
  const token = `${value}`;
  if (parse(token)[0] === token) return token;
  if (token === '') throw domError('SyntaxError', 'The token provided must not be empty.');
  throw domError('InvalidCharacterError', `The token provided ('${token}') contains HTML space characters.`);
}

/** The distinct words of one attribute. */
class Tokens {
  /**
   * @param {Node} element
   * @param {string} name
   */
  constructor(element, name) {
    this.element = element;
    this.name = name;
  }

  text() {
    return getAttribute(this.element, this.name) ?? '';
  }

  read() {
    return parse(getAttribute(this.element, this.name) ?? '');
  }

  /** @param {readonly string[]} tokens */
  write(tokens) {
    changeAttribute(this.element, this.name, tokens.join(' '));
  }

  size() {
    return this.read().length;
  }

  /** @param {number} index */
  at(index) {
    return this.read()[index];
  }
}

/** @type {(list: object) => Tokens} */
const tokensOf = /** @type {any} */ (itemsOf);

class DOMTokenList {
  /** @type {Tokens | undefined} */
  [ITEMS];

  /**
   * @param {unknown} key
   * @param {Tokens} tokens
   */
  constructor(key, tokens) {
    if (key !== INTERNAL) requireInternal(key);
    this[ITEMS] = tokens;
  }

  get value() {
    return tokensOf(this).text();
  }

  set value(value) {
    changeAttribute(tokensOf(this).element, tokensOf(this).name, `${value}`);
  }

  toString() {
    return tokensOf(this).text();
  }

  /** @param {string} token */
  contains(token) {
    return tokensOf(this).read().includes(`${token}`);
  }

  /** @param {string[]} values */
  add(...values) {
    const [added, tokens] = [values.map(toToken), tokensOf(this)];
    const all = tokens.read().slice();
    for (const token of added) if (!all.includes(token)) all.push(token);
    tokens.write(all);
  }

  /** @param {string[]} values */
  remove(...values) {
    const [removed, tokens] = [values.map(toToken), tokensOf(this)];
    if (getAttribute(tokens.element, tokens.name) === null) return;
    tokens.write(tokens.read().filter((token) => !removed.includes(token)));
  }

  /**
   * @param {string} value
   * @param {boolean} [force]
   */
  toggle(value, force = undefined) {
    const token = toToken(value);
    const tokens = tokensOf(this);
    const all = tokens.read();
    const present = all.includes(token);
    const wanted = force === undefined ? !present : !!force;
    if (wanted !== present) tokens.write(wanted ? all.concat(token) : all.filter((other) => other !== token));
    return wanted;
  }

  /**
   * @param {string} oldValue
   * @param {string} newValue
   */
  replace(oldValue, newValue) {
    const [old, replacement, tokens] = [toToken(oldValue), toToken(newValue), tokensOf(this)];
    if (!tokens.read().includes(old)) return false;
    tokens.write([...new Set(tokens.read().map((token) => (token === old ? replacement : token)))]);
    return true;
  }
}
defineList(DOMTokenList, true);

// These lists are many and seldom indexed, so they share one proxy behind their prototype.
Object.setPrototypeOf(
  DOMTokenList.prototype,
  new Proxy(
    {},
    {
      get: (base, key, list) => (toIndex(key) < 0 ? Reflect.get(base, key, list) : list[ITEMS]?.at(toIndex(key))),
      has: (base, key) => toIndex(key) >= 0 || key in base,
    },
  ),
);

/** @type {(element: Node, name: string) => object} */
const tokenList = (element, name) => new DOMTokenList(INTERNAL, new Tokens(element, name));

module.exports = { DOMTokenList, tokenList };
