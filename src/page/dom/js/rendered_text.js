'use strict';

// Reads `innerText`: https://html.spec.whatwg.org/#rendered-text-collection-steps. The only styles are the browser's
// defaults and the `style` attribute.

const { contains, dataOf, firstChildOf, getAttribute, nextOf, parentOf, tagOf, textOf } = require('native:dom');
const { pageDocument } = require('./page_document.js');
const { hasAttribute } = require('./reflect.js');
const { ELEMENT, TEXT, isHtml } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/** @type {(elements: Record<string, string>) => Map<string, string>} */
const byName = (elements) =>
  new Map(Object.entries(elements).flatMap(([value, names]) => names.split(/\s+/).map((name) => [name, value])));

const DISPLAY = byName({
  none: 'area base datalist head link meta noembed noframes noscript param rp script style template title',
  block: `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav ol optgroup option p
    plaintext pre search section summary table ul xmp`,
  'inline-block': 'button select',
  replaced: 'audio canvas embed iframe img input meter progress textarea video',
  'table-cell': 'td th',
  'table-row': 'tr',
  'table-row-group': 'tbody tfoot thead',
});

const WHITE_SPACE = byName({ pre: 'listing plaintext pre xmp' });

/** @type {(element: Node, name: string) => string | undefined} */
const declared = (element, name) =>
  getAttribute(element, 'style') === null ? undefined : require('./style.js').declaredValue(element, name);

/** @param {Node} element */
const isReplaced = (element) => DISPLAY.get(tagOf(element).html) === 'replaced';

/** @param {Node} element */
function displayOf(element) {
  const { html, name } = tagOf(element);
  const isHidden =
    hasAttribute(element, 'hidden') ||
    (html === 'dialog' && !hasAttribute(element, 'open')) ||
    (html === 'input' && getAttribute(element, 'type')?.toLowerCase() === 'hidden');
  const usual = isReplaced(element) ? 'inline-block' : (DISPLAY.get(name) ?? 'inline');
  return declared(element, 'display') ?? (isHidden ? 'none' : usual);
}

/** @param {Node} element */
const ownWhiteSpace = (element) => declared(element, 'white-space') ?? WHITE_SPACE.get(tagOf(element).html);

/** Text in which white space collapses, and which neither starts nor ends with the breaks around a block. */
class Lines {
  text = '';
  #breaks = 0;
  #hasSpace = false;
  #isLineEmpty = true;

  /** @type {(data: string, whiteSpace: string) => void} */
  addText(data, whiteSpace) {
    if (['pre', 'pre-wrap', 'break-spaces'].includes(whiteSpace)) return data === '' ? undefined : this.addBox(data);
    (whiteSpace === 'pre-line' ? data.split('\n') : [data]).forEach((line, index) => {
      if (index > 0) this.separate('\n');
      line.split(/[ \t\n\r]+/).forEach((word, index) => {
        this.#hasSpace ||= index > 0 && !this.#isLineEmpty;
        if (word !== '') this.addBox(word);
      });
    });
  }

  /** Anything that takes room on a line, even with no text. */
  addBox(text = '') {
    this.#write(this.#hasSpace ? ` ${text}` : text);
    [this.#hasSpace, this.#isLineEmpty] = [false, false];
  }

  /** Neighbouring blocks share their breaks. */
  endLine(breaks = 0) {
    [this.#breaks, this.#hasSpace, this.#isLineEmpty] = [Math.max(this.#breaks, breaks), false, true];
  }

  /** @param {string} separator */
  separate(separator) {
    this.#write(separator);
    this.endLine();
  }

  /** @param {string} text */
  #write(text) {
    if (text === '') return;
    this.text += this.text === '' ? text : '\n'.repeat(this.#breaks) + text;
    this.#breaks = 0;
  }
}

/** @type {(node: Node | null, test: (element: Node) => boolean) => Node | null} */
function firstFrom(node, test) {
  while (node !== null && !(tagOf(node).nodeType === ELEMENT && test(node))) node = nextOf(node);
  return node;
}

/** @type {(element: Node, display: string) => boolean} */
const isFollowedBy = (element, display) => firstFrom(nextOf(element), (next) => displayOf(next) === display) !== null;

/** @param {Node} row */
function isLastRow(row) {
  const section = /** @type {Node} */ (parentOf(row));
  const hasRow = (/** @type {Node} */ other) =>
    displayOf(other) === 'table-row-group' && firstFrom(firstChildOf(other), (it) => isHtml(it, 'tr')) !== null;
  return !isFollowedBy(row, 'table-row') && firstFrom(nextOf(section), hasRow) === null;
}

/**
 * Marks where an element begins, and returns what marks its end.
 * @type {(lines: Lines, element: Node, display: string) => () => void}
 */
function open(lines, element, display) {
  const breaks = isHtml(element, 'p') ? 2 : 1;
  if (isHtml(element, 'br')) return () => lines.separate('\n');
  if (display === 'table-cell') return () => (isFollowedBy(element, display) ? lines.separate('\t') : lines.endLine());
  if (display === 'table-row') return () => (isLastRow(element) ? undefined : lines.separate('\n'));
  if (['inline', 'contents', 'table-row-group'].includes(display) && !isReplaced(element)) return () => {};
  if (display.startsWith('inline')) {
    lines.addBox();
    lines.endLine();
    return () => (lines.endLine(), lines.addBox());
  }
  lines.endLine(breaks);
  return () => lines.endLine(breaks);
}

/** @param {Node} element */
function shownChildren(element) {
  const children = [];
  for (let child = firstChildOf(element); child !== null; child = nextOf(child)) children.push(child);
  if (!isHtml(element, 'details') || hasAttribute(element, 'open')) return isReplaced(element) ? [] : children;
  return children.filter((child) => isHtml(child, 'summary')).slice(0, 1);
}

/** @param {Node} root */
function renderedText(root) {
  if (!contains(pageDocument(), root)) return textOf(root);
  let inherited;
  for (let above = root; tagOf(above).nodeType === ELEMENT; above = /** @type {Node} */ (parentOf(above))) {
    if (displayOf(above) === 'none') return textOf(root);
    inherited ??= ownWhiteSpace(above);
  }

  const lines = new Lines();
  /** @type {(() => void)[]} A tree may be too deep for recursion. */
  const steps = [];
  /** @type {(parent: Node, whiteSpace: string) => void} */
  function enter(parent, whiteSpace) {
    for (const child of shownChildren(parent).reverse()) steps.push(() => visit(child, whiteSpace));
  }
  /** @type {(node: Node, whiteSpace: string) => void} */
  function visit(node, whiteSpace) {
    const { nodeType } = tagOf(node);
    if (nodeType === TEXT) return lines.addText(dataOf(node), whiteSpace);
    const display = nodeType === ELEMENT ? displayOf(node) : 'none';
    if (display === 'none') return;
    steps.push(open(lines, node, display));
    enter(node, ownWhiteSpace(node) ?? whiteSpace);
  }
  enter(root, inherited ?? 'normal');
  while (steps.length > 0) steps.pop()?.();
  return lines.text;
}

module.exports = { renderedText };
