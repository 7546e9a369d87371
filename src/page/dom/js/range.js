'use strict';

const { childAt, indexOf, parentOf, tagOf, textOf } = require('native:dom');
const { defineInterface, domError } = require('../../../web/js/webidl.js');
const { isText, splitText } = require('./character_data.js');
const { rootOf } = require('./compare.js');
const { emptyRect } = require('./geometry.js');
const liveRanges = require('./live_ranges.js');
const { parseFragment } = require('./markup.js');
const { checkInsertion, insert, listeners, replaceAll } = require('./mutation.js');
const { commonAncestor, comparePoints, contentsBetween, hasData, lengthOf } = require('./range_contents.js');
const { DOCTYPE } = require('./tags.js');

/** @import { Node } from 'native:dom' */
/** @import { Point } from './live_ranges.js' */

listeners.ranges = liveRanges;

/** @type {(node: Node, offset: number) => Point} */
function pointAt(node, offset) {
  if (tagOf(node).nodeType === DOCTYPE) throw domError('InvalidNodeTypeError', 'A range cannot be inside a doctype.');
  if (offset >>> 0 > lengthOf(node))
    throw domError('IndexSizeError', `The offset ${offset} is past the node's length.`);
  return { node, offset: offset >>> 0 };
}

/**
 * The point before a node, or with `side` 1 after it.
 * @type {(node: Node, side: 0 | 1) => Point}
 */
function pointBeside(node, side) {
  const parent = parentOf(node);
  if (parent === null) throw domError('InvalidNodeTypeError', 'The given node has no parent.');
  return { node: parent, offset: indexOf(node) + side };
}

/** @type {(document: Node) => Range} */
let createRange;

class Range {
  #start = new liveRanges.LivePoint(require('./page_document.js').pageDocument());
  #end = new liveRanges.LivePoint(this.#start.node);

  static {
    createRange = (document) => new Range().#span({ node: document, offset: 0 }, { node: document, offset: 0 });
  }

  /**
   * @param {Point} start
   * @param {Point} end
   */
  #span(start, end) {
    this.#start.moveTo(start);
    this.#end.moveTo(end);
    return this;
  }

  /** @param {Node} node */
  #sharesRoot(node) {
    return rootOf(node) === rootOf(this.#start.node);
  }

  /** @param {Point} point */
  #setStart(point) {
    this.#span(point, this.#sharesRoot(point.node) && comparePoints(point, this.#end) <= 0 ? this.#end : point);
  }

  /** @param {Point} point */
  #setEnd(point) {
    this.#span(this.#sharesRoot(point.node) && comparePoints(this.#start, point) <= 0 ? this.#start : point, point);
  }

  /** @param {Point} point */
  #compare(point) {
    if (!this.#sharesRoot(point.node))
      throw domError('WrongDocumentError', 'The node and the range are not in the same tree.');
    return comparePoints(point, this.#start) < 0 ? -1 : Math.max(0, comparePoints(point, this.#end));
  }

  /** @param {Node} node */
  #insert(node) {
    const { node: container, offset } = this.#start;
    const parent = (isText(container) && parentOf(container)) || container;
    checkInsertion(parent, node, null, []);
    const wasCollapsed = comparePoints(this.#start, this.#end) === 0;
    const next = parent === container ? childAt(parent, offset, false) : splitText(container, offset);
    insert(parent, node, next);
    if (wasCollapsed)
      this.#end.moveTo(next ? pointBeside(next, next === node ? 1 : 0) : pointAt(parent, lengthOf(parent)));
  }

  get startContainer() {
    return this.#start.node;
  }

  get startOffset() {
    return this.#start.offset;
  }

  get endContainer() {
    return this.#end.node;
  }

  get endOffset() {
    return this.#end.offset;
  }

  get collapsed() {
    return comparePoints(this.#start, this.#end) === 0;
  }

  get commonAncestorContainer() {
    return commonAncestor(this.#start.node, this.#end.node);
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  setStart(node, offset) {
    this.#setStart(pointAt(node, offset));
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  setEnd(node, offset) {
    this.#setEnd(pointAt(node, offset));
  }

  /** @param {Node} node */
  setStartBefore(node) {
    this.#setStart(pointBeside(node, 0));
  }

  /** @param {Node} node */
  setStartAfter(node) {
    this.#setStart(pointBeside(node, 1));
  }

  /** @param {Node} node */
  setEndBefore(node) {
    this.#setEnd(pointBeside(node, 0));
  }

  /** @param {Node} node */
  setEndAfter(node) {
    this.#setEnd(pointBeside(node, 1));
  }

  collapse(toStart = false) {
    this.#span(toStart ? this.#start : this.#end, toStart ? this.#start : this.#end);
  }

  /** @param {Node} node */
  selectNode(node) {
    this.#span(pointBeside(node, 0), pointBeside(node, 1));
  }

  /** @param {Node} node */
  selectNodeContents(node) {
    this.#span(pointAt(node, 0), pointAt(node, lengthOf(node)));
  }

  /**
   * @param {number} how
   * @param {Range} other
   */
  compareBoundaryPoints(how, other) {
    if (!this.#sharesRoot(other.#start.node))
      throw domError('WrongDocumentError', 'The two ranges are not in the same tree.');
    return comparePoints(how === 1 || how === 2 ? this.#end : this.#start, how < 2 ? other.#start : other.#end);
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  comparePoint(node, offset) {
    return this.#compare(pointAt(node, offset));
  }

  /**
   * @param {Node} node
   * @param {number} offset
   */
  isPointInRange(node, offset) {
    return this.#sharesRoot(node) && this.#compare(pointAt(node, offset)) === 0;
  }

  /** @param {Node} node */
  intersectsNode(node) {
    if (!this.#sharesRoot(node) || parentOf(node) === null) return this.#sharesRoot(node);
    return comparePoints(pointBeside(node, 0), this.#end) < 0 && comparePoints(pointBeside(node, 1), this.#start) > 0;
  }

  cloneContents() {
    return contentsBetween(this.#start, this.#end, false);
  }

  extractContents() {
    return contentsBetween(this.#start, this.#end, true);
  }

  deleteContents() {
    contentsBetween(this.#start, this.#end, true);
  }

  /** @param {Node} node */
  insertNode(node) {
    this.#insert(node);
  }

  /** @param {Node} wrapper */
  surroundContents(wrapper) {
    const [first, last] = [this.#start.node, this.#end.node].map((node) => (isText(node) ? parentOf(node) : node));
    if (first !== last) throw domError('InvalidStateError', 'The Range has partially selected a non-Text node.');
    const contents = contentsBetween(this.#start, this.#end, true);
    replaceAll(wrapper, null);
    this.#insert(wrapper);
    insert(wrapper, contents, null);
    this.#span(pointBeside(wrapper, 0), pointBeside(wrapper, 1));
  }

  /** @param {string} html */
  createContextualFragment(html) {
    const { node } = this.#start;
    const context = (hasData(node) && parentOf(node)) || node;
    return parseFragment(tagOf(context).html === 'html' ? rootOf(context) : context, `${html}`, 'live');
  }

  cloneRange() {
    return new Range().#span(this.#start, this.#end);
  }

  /** The standard keeps this method, and gives it no steps. */
  detach() {}

  getBoundingClientRect() {
    return emptyRect('getBoundingClientRect()');
  }

  toString() {
    return textOf(contentsBetween(this.#start, this.#end, false));
  }
}
defineInterface(Range, { START_TO_START: 0, START_TO_END: 1, END_TO_END: 2, END_TO_START: 3 });

module.exports = { Range, createRange };
