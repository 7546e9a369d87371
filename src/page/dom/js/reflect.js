'use strict';

// Properties that mirror an attribute: https://html.spec.whatwg.org/#reflecting-content-attributes-in-idl-attributes.

const { getAttribute } = require('native:dom');
const { changeAttribute } = require('./mutation.js');

/** @import { Node } from 'native:dom' */

/**
 * Property names with spaces between, by their type. A number's default follows a colon.
 * @typedef {{ strings?: string, flags?: string, numbers?: string, urls?: string }} Reflections
 */

/**
 * Most attributes are named as their property is, in lower case.
 * @type {Record<string, string>}
 */
const IRREGULAR = {
  acceptCharset: 'accept-charset',
  defaultChecked: 'checked',
  defaultSelected: 'selected',
  defaultValue: 'value',
  htmlFor: 'for',
  httpEquiv: 'http-equiv',
};

/** @type {(text: string | null, fallback: number) => number} */
function toInteger(text, fallback) {
  const number = Number.parseInt(text ?? '', 10);
  return Number.isNaN(number) ? fallback : number;
}

/** @param {string | null} text */
const toUrl = (text) => (text === null ? '' : (require('./resolve_url.js').resolveUrl(text) ?? text));

/** @type {Record<string, { read(text: string | null, fallback: string, element: object): unknown, write(value: any): any }>} */
const TYPES = {
  strings: { read: (text) => text ?? '', write: (value) => `${value}` },
  flags: { read: (text) => text !== null, write: (value) => (value ? '' : null) },
  numbers: { read: (text, fallback) => toInteger(text, Number(fallback)), write: (value) => `${value | 0}` },
  urls: {
    read: (text, _, element) => require('./home.js').homeOf(element).load('./reflect.js').toUrl(text),
    write: (value) => `${value}`,
  },
};

/** @type {(type: Function, reflections: Reflections) => void} */
function reflect({ prototype }, reflections) {
  for (const [kind, entries] of Object.entries(reflections)) {
    const { read, write } = TYPES[kind];
    for (const entry of entries.split(' ')) {
      const [property, fallback = '0'] = entry.split(':');
      const name =
        IRREGULAR[property] ?? (property.startsWith('aria') ? `aria-${property.slice(4)}` : property).toLowerCase();
      Object.defineProperty(prototype, property, {
        get() {
          return read(getAttribute(this, name), fallback, this);
        },
        set(value) {
          changeAttribute(this, name, write(value));
        },
        enumerable: true,
        configurable: true,
      });
    }
  }
}

/** @type {(element: Node, name: string) => boolean} */
const hasAttribute = (element, name) => getAttribute(element, name) !== null;

module.exports = { hasAttribute, reflect, toInteger, toUrl };
