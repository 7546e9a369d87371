'use strict';

// An element's `style`. The attribute is the truth, and is parsed again whenever it has changed.

const { getAttribute, keepStyleLast, parseDeclarations, stateOf } = require('native:dom');
const { INTERNAL, defineInterface, domError, requireInternal, unsupported } = require('../../../web/js/webidl.js');
const { PROPERTIES } = require('./css_properties.js');
const { changeAttribute } = require('./mutation.js');
const { LISTS, LIST_OF, covers, isShorthand, join, split } = require('./shorthands.js');

/** @import { Node } from 'native:dom' */
/**
 * Values by property. An important one ends in `IMPORTANT`.
 * @typedef {Map<string, string>} Declarations
 */

const IMPORTANT = ' !important';

/** The properties for which a bare number other than 0 is invalid. */
const LENGTH =
  /^((min-|max-)?(width|height)|(margin|padding)(-\w+)?|top|right|bottom|left|(row-|column-)?gap|font-size|border-([a-z-]*radius|width))$/;

/** @param {string} name */
const toName = (name) => (name.startsWith('--') ? name : name.toLowerCase());

/**
 * The commonest of the ways in which Chromium rewrites a value. '' is an invalid one.
 * @type {(name: string, value: string) => string}
 */
function normalize(name, value) {
  if (!Number.isNaN(+value) && LENGTH.test(name)) return +value === 0 ? '0px' : '';
  if (value[0] !== '#' || name.startsWith('--') || !/^#(?:[\da-f]{3}){1,2}$/i.test(value)) return value;
  const channels =
    value.length === 4 ? [...value.slice(1)].map((digit) => digit + digit) : (value.match(/\w\w/g) ?? []);
  return `rgb(${channels.map((channel) => Number.parseInt(channel, 16)).join(', ')})`;
}

/**
 * Returns whether there was anything to remove.
 * @type {(declarations: Declarations, name: string) => boolean}
 */
function removeParts(declarations, name) {
  const parts = isShorthand(name) ? [...declarations.keys()].filter((other) => covers(name, other)) : [];
  parts.forEach((part) => declarations.delete(part));
  return parts.length > 0;
}

/**
 * Returns whether anything changed. An invalid value changes nothing.
 * @type {(declarations: Declarations, name: string, text: string, important: boolean) => boolean}
 */
function declare(declarations, name, text, important) {
  const longhands = split(name, text);
  const values = (longhands ?? [[name, text]]).map(([part, value]) => [part, normalize(part, value)]);
  if (values.length === 0 || values.some(([, value]) => value === '')) return false;
  let hasChanged = longhands ? declarations.delete(name) : removeParts(declarations, name);
  for (const [part, normal] of values) {
    const value = important ? normal + IMPORTANT : normal;
    hasChanged ||= declarations.get(part) !== value;
    declarations.set(part, value);
  }
  return hasChanged;
}

/** @type {(text: string) => Declarations} */
function parse(text) {
  const [declarations, winners] = [new Map(), new Map()];
  for (const [name, value, important] of parseDeclarations(text)) {
    declare(important ? winners : declarations, toName(name), value, important);
  }
  // Chromium lists the important ones last.
  winners.forEach((value, name) => {
    removeParts(declarations, name);
    declarations.delete(name);
    declarations.set(name, value);
  });
  return declarations;
}

/**
 * The value of a shorthand that is kept as its longhands, if they are all there and equally important.
 * @type {(declarations: Declarations, name: string) => string | undefined}
 */
function joined(declarations, name) {
  const values = LISTS.get(name)?.map((longhand) => declarations.get(longhand));
  if (!values || values.includes(undefined)) return undefined;
  const important = values.filter((value) => value?.endsWith(IMPORTANT)).length;
  const text = important % values.length === 0 ? join(values.map((value) => value?.replace(IMPORTANT, ''))) : undefined;
  return text && (important ? text + IMPORTANT : text);
}

/** @param {Declarations} declarations */
function serialize(declarations) {
  /** @type {Declarations} */
  const written = new Map();
  declarations.forEach((value, name) => {
    const list = LIST_OF.get(name);
    const whole = list && (written.get(list) ?? joined(declarations, list));
    if (list && whole && !declarations.has(list)) written.set(list, whole);
    else written.set(name, value);
  });
  let text = '';
  written.forEach((value, name) => (text += `${text && ' '}${name}: ${value};`));
  return text;
}

/**
 * Refuses a property whose value lies partly in a shorthand that is kept whole, or a shorthand that was partly replaced.
 * @type {(declarations: Declarations, name: string) => void}
 */
function checkReadable(declarations, name) {
  const isSet = declarations.has(name);
  if (isSet && !isShorthand(name)) return;
  for (const other of declarations.keys()) {
    const isPart = !isSet && covers(other, name) && !LISTS.has(other);
    if (isPart || (isSet && covers(name, other)))
      throw unsupported(`reading the style '${name}' where '${other}' is set`);
  }
}

/** @type {(element: Node) => Declarations} */
function declarationsOf(element) {
  const state = stateOf(element);
  const text = getAttribute(element, 'style');
  if (text !== state.styleText) {
    state.declarations = text === null ? new Map() : parse(text);
    state.styleText = text;
  }
  return state.declarations;
}

/** @type {(element: Node, declarations: Declarations) => void} */
function store(element, declarations) {
  const state = stateOf(element);
  state.declarations = declarations;
  const isNew = getAttribute(element, 'style') === null;
  changeAttribute(element, 'style', (state.styleText = serialize(declarations)));
  if (isNew) keepStyleLast(element);
}

/**
 * An empty value removes the property, and an invalid one changes nothing.
 * @type {(element: Node, name: string, given: unknown, important?: boolean) => void}
 */
function setProperty(element, name, given, important = false) {
  const text = given === null ? '' : `${given}`.trim();
  const declarations = declarationsOf(element);
  if (text === '') {
    const hadParts = removeParts(declarations, name);
    return void ((declarations.delete(name) || hadParts) && store(element, declarations));
  }
  const isOneValue = !(text.includes(';') || text.includes('!')) || parseDeclarations(`a:${text}`)[0]?.[1] === text;
  const isValid = isOneValue && (text !== 'undefined' || name.startsWith('--'));
  if (isValid && declare(declarations, name, text, important)) store(element, declarations);
}

/** @type {(element: Node, name: string) => string} */
function declared(element, name) {
  const declarations = declarationsOf(element);
  return declarations.get(name) ?? joined(declarations, name) ?? '';
}

/** @type {(element: Node, text: string) => void} */
const setStyleText = (element, text) => store(element, parse(text));

class CSSStyleDeclaration {
  #element;
  #readOnly;

  static {
    for (const name of PROPERTIES.trim().replaceAll('\n ', '').split(' ')) {
      /** @type {PropertyDescriptor & ThisType<CSSStyleDeclaration>} */
      const accessor = {
        get() {
          return this.#value(name);
        },
        set(value) {
          setProperty(this.#writable(), name, value);
        },
        enumerable: true,
        configurable: true,
      };
      const [first, ...rest] = name.split('-');
      const camelCase = rest.reduce((text, word) => text + word[0].toUpperCase() + word.slice(1), first);
      Object.defineProperty(this.prototype, name, accessor);
      Object.defineProperty(this.prototype, camelCase, accessor);
      if (first === '') Object.defineProperty(this.prototype, `w${camelCase.slice(1)}`, accessor);
      if (name === 'float') Object.defineProperty(this.prototype, 'cssFloat', accessor);
    }
  }

  /**
   * @param {unknown} key
   * @param {Node} element
   * @param {boolean} readOnly
   */
  constructor(key, element, readOnly) {
    requireInternal(key);
    this.#element = element;
    this.#readOnly = readOnly;
  }

  #writable() {
    if (this.#readOnly)
      throw domError('NoModificationAllowedError', 'These styles are computed, and therefore read-only.');
    return this.#element;
  }

  /** @param {string} name */
  #value(name) {
    if (!this.#readOnly) checkReadable(declarationsOf(this.#element), name);
    return declared(this.#element, name).replace(IMPORTANT, '');
  }

  get cssText() {
    return serialize(declarationsOf(this.#element));
  }

  set cssText(text) {
    setStyleText(this.#writable(), `${text ?? ''}`);
  }

  get length() {
    return declarationsOf(this.#element).size;
  }

  /** @param {number} index */
  item(index) {
    return [...declarationsOf(this.#element).keys()][index >>> 0] ?? '';
  }

  /** @param {string} name */
  getPropertyValue(name) {
    return this.#value(toName(`${name}`));
  }

  /** @param {string} name */
  getPropertyPriority(name) {
    return declared(this.#element, toName(`${name}`)).endsWith(IMPORTANT) ? 'important' : '';
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setProperty(name, value, priority = '') {
    setProperty(this.#writable(), toName(`${name}`), value, `${priority}`.toLowerCase() === 'important');
  }

  /** @param {string} name */
  removeProperty(name) {
    const old =
      declarationsOf(this.#element)
        .get(toName(`${name}`))
        ?.replace(IMPORTANT, '') ?? '';
    setProperty(this.#writable(), toName(`${name}`), '');
    return old;
  }

  [Symbol.iterator]() {
    return declarationsOf(this.#element).keys();
  }
}
defineInterface(CSSStyleDeclaration);

/** @param {Node} element */
const inlineStyle = (element) => new CSSStyleDeclaration(INTERNAL, element, false);

let warned = false;

/** @param {Node} element */
function getComputedStyle(element) {
  declarationsOf(element);
  if (!warned)
    require('native:page').warn(
      "getComputedStyle() shows only an element's own style attribute: style sheets are not applied",
    );
  warned = true;
  require('./rendering.js').forceLayout();
  return new CSSStyleDeclaration(INTERNAL, element, true);
}

const CSS = { escape: (/** @type {unknown} */ name) => require('./selectors.js').escapeIdentifier(`${name}`) };

/** @type {(element: Node, name: string) => string | undefined} */
const declaredValue = (element, name) => declarationsOf(element).get(name)?.replace(IMPORTANT, '');

module.exports = { CSS, CSSStyleDeclaration, declaredValue, getComputedStyle, inlineStyle, setStyleText };
