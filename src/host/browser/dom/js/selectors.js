'use strict';

const { closest, contains, getAttribute, parseSelector, queryAll, queryFirst, tagOf } = require('native:dom');
const { page } = require('../../page/js/state.js');
const { domError, unsupported } = require('./errors.js');

/** @import { Node, Selector } from 'native:dom' */

const MAX_CACHED = 512;

/** @type {Map<string, Selector>} */
const cache = new Map();

const controls = () => require('./controls.js');
const validity = () => require('./validity.js');

/** @param {Node} element */
const isLink = (element) => ['a', 'area'].includes(tagOf(element).html) && getAttribute(element, 'href') !== null;

/**
 * The pseudo-classes that depend on more than the tree.
 * @type {Record<string, (element: Node) => boolean>}
 */
const PSEUDO_CLASSES = Object.setPrototypeOf(
  /** @satisfies {Record<string, (element: Node) => boolean>} */ ({
    'any-link': isLink,
    link: isLink,
    visited: () => false,
    defined: (element) => !tagOf(element).html.includes('-'),
    target: (element) => page.url.endsWith(`#${getAttribute(element, 'id') ?? '#'}`),
    hover: (element) => page.hovered.includes(element),
    focus: (element) => element === page.focused,
    'focus-visible': (element) => element === page.focused,
    'focus-within': (element) => page.focused !== null && contains(element, page.focused),
    checked: (element) => controls().matchesChecked(element),
    indeterminate: (element) => controls().isIndeterminate(element),
    disabled: (element) => controls().isDisabled(element),
    enabled: (element) => controls().canBeDisabled(element) && !controls().isDisabled(element),
    required: (element) => matches(element, ':is(input, select, textarea)[required]'),
    optional: (element) => matches(element, ':is(input, select, textarea):not([required])'),
    'read-write': (element) => controls().isEditable(element),
    'read-only': (element) => !controls().isEditable(element),
    'placeholder-shown': (element) =>
      matches(element, ':is(input, textarea)[placeholder]') && !controls().valueOf(element),
    valid: (element) => validity().validityOf(element) === true,
    invalid: (element) => validity().validityOf(element) === false,
  }),
  null,
);

/** @param {string} text */
function compile(text) {
  const known = cache.get(text);
  if (known !== undefined) return known;
  const selector = parseSelector(text, PSEUDO_CLASSES);
  if (selector === undefined) {
    const lacking = /:(?:active|default|dir|host|in-range|lang|modal|open|out-of-range|popover-open|user-\w+)\b/.exec(
      text,
    );
    throw lacking
      ? unsupported(`the selector ${lacking[0]}`)
      : domError('SyntaxError', `'${text}' is not a valid selector.`);
  }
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
