'use strict';

const { getAttribute } = require('native:dom');
const { INTERNAL, domError, requireInternal, unsupported } = require('../../../web/js/webidl.js');
const { ITEMS, defineList, itemsOf, toIndex } = require('./collections.js');
const { changeAttribute, splitTokens } = require('./mutation.js');

/** @import { Node } from 'native:dom' */

/** Text is slow to split and join in this engine, and pages use few distinct lists. So this many are remembered. */
const MAX_REMEMBERED = 1024;

/**
 * @typedef {object} Parsed
 * @property {readonly string[]} tokens
 * @property {Map<string, Toggled>} toggled
 */

/** @typedef {{ was: boolean, text: string }} Toggled Whether a list has a token, and the list with that reversed. */

/** @type {Map<string, Parsed>} */
const parsed = new Map();
let remembered = 0;

/** A list longer than this takes the room of many. */
const MAX_REMEMBERED_LENGTH = 1024;

/** @param {string} text */
function makeRoomFor(text) {
  remembered += text.length > MAX_REMEMBERED_LENGTH ? MAX_REMEMBERED / 2 : 1;
  if (remembered <= MAX_REMEMBERED) return;
  parsed.clear();
  remembered = 0;
}

/** @type {(text: string, tokens: readonly string[]) => Parsed} */
function remember(text, tokens) {
  makeRoomFor(text);
  const list = { tokens, toggled: new Map() };
  parsed.set(text, list);
  return list;
}

/** @type {(text: string) => Parsed} */
const parse = (text) => parsed.get(text) ?? remember(text, [...new Set(splitTokens(text))]);

/** @param {unknown} value */
function toToken(value) {
  const token = `${value}`;
  if (parse(token).tokens[0] === token) return token;
  if (token === '') throw domError('SyntaxError', 'The token provided must not be empty.');
  throw domError('InvalidCharacterError', `The token provided ('${token}') contains HTML space characters.`);
}

/** @type {(list: Parsed, token: string) => Toggled} */
function toggle({ tokens, toggled }, token) {
  const was = tokens.includes(toToken(token));
  const after = was ? tokens.filter((other) => other !== token) : tokens.concat(token);
  const result = { was, text: after.join(' ') };
  if (parsed.has(result.text)) makeRoomFor(result.text);
  else remember(result.text, after);
  toggled.set(token, result);
  return result;
}

/** The distinct words of one attribute. */
class Tokens {
  /**
   * @param {Node} element
   * @param {string} name
   * @param {string[]} [supported]
   */
  constructor(element, name, supported) {
    this.supported = supported;
    this.element = element;
    this.name = name;
  }

  text() {
    return getAttribute(this.element, this.name) ?? '';
  }

  read() {
    return parse(getAttribute(this.element, this.name) ?? '').tokens;
  }

  /**
   * Adds or removes one token, or without `wanted` reverses it. Returns whether it was there.
   * @param {string} token
   * @param {boolean} [wanted]
   */
  set(token, wanted) {
    const { element, name } = this;
    const list = parse(getAttribute(element, name) ?? '');
    const { was, text } = list.toggled.get(token) ?? toggle(list, token);
    if (was !== wanted) changeAttribute(element, name, text);
    return was;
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

  /** @param {string} token */
  supports(token) {
    const { name, supported } = tokensOf(this);
    if (name === 'class') throw new TypeError('DOMTokenList has no supported tokens.');
    if (supported === undefined) throw unsupported(`supports() for the tokens of ${name}`);
    return supported.includes(`${token}`.toLowerCase());
  }

  /** @param {string[]} values */
  add(...values) {
    if (values.length === 1 && !tokensOf(this).set(`${values[0]}`, true)) return;
    const [added, tokens] = [values.map(toToken), tokensOf(this)];
    const all = tokens.read().slice();
    for (const token of added) if (!all.includes(token)) all.push(token);
    tokens.write(all);
  }

  /** @param {string[]} values */
  remove(...values) {
    if (values.length === 1 && tokensOf(this).set(`${values[0]}`, false)) return;
    const [removed, tokens] = [values.map(toToken), tokensOf(this)];
    if (getAttribute(tokens.element, tokens.name) === null) return;
    tokens.write(tokens.read().filter((token) => !removed.includes(token)));
  }

  /**
   * @param {string} value
   * @param {boolean} [force]
   */
  toggle(value, force = undefined) {
    const wanted = force === undefined ? undefined : !!force;
    const was = tokensOf(this).set(`${value}`, wanted);
    return wanted ?? !was;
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

/** @type {(element: Node, name: string, supported?: string[]) => object} */
const tokenList = (element, name, supported) => new DOMTokenList(INTERNAL, new Tokens(element, name, supported));

module.exports = { DOMTokenList, tokenList };
