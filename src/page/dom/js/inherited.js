'use strict';

// What an element takes from its ancestors: its language, its direction, and whether it can be edited.

const {
  dataOf,
  documentOf,
  firstChildOf,
  getAttribute,
  getAttributeNS,
  nextOf,
  parentOf,
  tagOf,
} = require('native:dom');
const { matches, select } = require('./selectors.js');
const { ELEMENT, TEXT, XML, asciiLowercase } = require('./tags.js');

/** @import { Node } from 'native:dom' */
/** @typedef {Record<string, any>} Notes What one search has worked out so far. */

/** The letters and the two marks that set a direction, and the blocks of the scripts that run from right to left. */
const STRONG = /[\p{L}\u200e\u200f]/u;
const RIGHT_TO_LEFT =
  /[\u{590}-\u{8ff}\u200f\u{fb1d}-\u{fdff}\u{fe70}-\u{fefc}\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * The value of the nearest element that has its own. Each is asked once in a search, however deep the tree is.
 * @type {<T>(element: Node, known: Map<Node, T | undefined>, ownOf: (element: Node) => T | undefined) => T | undefined}
 */
function inherit(element, known, ownOf) {
  const passed = [];
  let value;
  /** @type {Node | null} */
  let node = element;
  for (; node !== null && tagOf(node).nodeType === ELEMENT; node = parentOf(node)) {
    passed.push(node);
    value = known.has(node) ? known.get(node) : ownOf(node);
    if (value !== undefined || known.has(node)) break;
  }
  for (const each of passed) known.set(each, value);
  return value;
}

/** @param {Node} document */
function languageOfDocument(document) {
  const meta = select(document, 'meta[http-equiv=content-language i][content]').pop();
  return (meta && getAttribute(meta, 'content')) ?? '';
}

/** @type {(element: Node, notes: Notes) => string} */
function languageOf(element, notes) {
  const ownOf = (/** @type {Node} */ node) =>
    getAttributeNS(node, 'lang', XML) ?? getAttribute(node, 'lang') ?? undefined;
  return (
    inherit(element, (notes.languages ??= new Map()), ownOf) ??
    (notes.language ??= languageOfDocument(documentOf(element)))
  );
}

/** @param {string} text */
function directionOfText(text) {
  const letter = STRONG.exec(text)?.[0];
  return letter && (RIGHT_TO_LEFT.test(letter) ? 'rtl' : 'ltr');
}

/**
 * https://html.spec.whatwg.org/#auto-directionality
 * @param {Node} element
 */
function directionOfContent(element) {
  if (matches(element, 'input, textarea')) return directionOfText(require('./controls.js').valueOf(element));
  const waiting = [firstChildOf(element)];
  for (let node; (node = waiting.pop()) !== undefined;) {
    if (node === null) continue;
    const direction = tagOf(node).nodeType === TEXT && directionOfText(dataOf(node));
    if (direction) return direction;
    waiting.push(nextOf(node));
    if (!matches(node, 'bdi, script, style, textarea, [dir=ltr], [dir=rtl], [dir=auto]'))
      waiting.push(firstChildOf(node));
  }
}

/** @param {Node} element */
function ownDirection(element) {
  const { html } = tagOf(element);
  const given = asciiLowercase((html && getAttribute(element, 'dir')) ?? '');
  if (given === 'ltr' || given === 'rtl') return given;
  if (given === 'auto' || html === 'bdi') return directionOfContent(element) ?? 'ltr';
  return html === 'input' && matches(element, '[type=tel]') ? 'ltr' : undefined;
}

/** @type {(element: Node, notes: Notes) => string} */
const directionOf = (element, notes) => inherit(element, (notes.directions ??= new Map()), ownDirection) ?? 'ltr';

/** @param {Node} element */
function ownEditing(element) {
  const given = asciiLowercase(getAttribute(element, 'contenteditable') ?? 'inherit');
  return ['', 'true', 'plaintext-only', 'false'].includes(given) ? given !== 'false' : undefined;
}

/** @type {(element: Node, notes: Notes) => boolean} */
const isInEditor = (element, notes) => inherit(element, (notes.editors ??= new Map()), ownEditing) ?? false;

module.exports = { directionOf, isInEditor, languageOf };
