'use strict';

// The document's selection, which only scripts change: https://w3c.github.io/selection-api/.

const { isConnected, stateOf } = require('native:dom');
const { queueTask } = require('native:page');
const { INTERNAL, defineInterface, domError, requireInternal } = require('../../../web/js/webidl.js');
const { fireSimple } = require('./event_tree.js');
const { pageDocument } = require('./page_document.js');

/** @import { Node } from 'native:dom' */
/** @typedef {InstanceType<typeof import('./range.js').Range>} Range */

/**
 * Several changes in a row make one event.
 * @param {Node} target The document, or a text field.
 */
function announceSelection(target) {
  const state = stateOf(target);
  if (state.isSelectionAnnounced) return;
  state.isSelectionAnnounced = true;
  queueTask(() => {
    state.isSelectionAnnounced = false;
    fireSimple(target, 'selectionchange', { bubbles: target !== pageDocument() });
  });
}

class Selection {
  /** @type {Range | null} */
  #range = null;
  #isBackward = false;

  /** @param {symbol} key */
  constructor(key) {
    requireInternal(key);
  }

  /** @param {Range | null} range */
  #set(range, isBackward = false) {
    if (range === this.#range || (range && !isConnected(range.startContainer))) return;
    [this.#range, this.#isBackward] = [range, isBackward];
    announceSelection(pageDocument());
  }

  #required() {
    if (!this.#range) throw domError('InvalidStateError', 'There is no selection.');
    return this.#range;
  }

  get anchorNode() {
    return this.#range?.[this.#isBackward ? 'endContainer' : 'startContainer'] ?? null;
  }

  get anchorOffset() {
    return this.#range?.[this.#isBackward ? 'endOffset' : 'startOffset'] ?? 0;
  }

  get focusNode() {
    return this.#range?.[this.#isBackward ? 'startContainer' : 'endContainer'] ?? null;
  }

  get focusOffset() {
    return this.#range?.[this.#isBackward ? 'startOffset' : 'endOffset'] ?? 0;
  }

  get isCollapsed() {
    return this.#range?.collapsed ?? true;
  }

  get rangeCount() {
    return this.#range ? 1 : 0;
  }

  get type() {
    if (!this.#range) return 'None';
    return this.#range.collapsed ? 'Caret' : 'Range';
  }

  /** @param {number} index */
  getRangeAt(index) {
    if (!this.#range || index >>> 0 !== 0) throw domError('IndexSizeError', `${index} is not a valid index.`);
    return this.#range;
  }

  /** @param {Range} range */
  addRange(range) {
    if (!this.#range) this.#set(range);
  }

  removeAllRanges() {
    this.#set(null);
  }

  /** @type {(anchor: Node, anchorOffset: number, focus: Node, focusOffset: number) => void} */
  setBaseAndExtent(anchor, anchorOffset, focus, focusOffset) {
    const range = require('./range.js').createRange(pageDocument());
    range.setStart(anchor, anchorOffset);
    range.collapse(true);
    const isBackward = isConnected(anchor) && isConnected(focus) && range.comparePoint(focus, focusOffset) < 0;
    range[isBackward ? 'setStart' : 'setEnd'](focus, focusOffset);
    this.#set(range, isBackward);
  }

  /** @param {Node | null} node */
  collapse(node, offset = 0) {
    if (node === null) this.#set(null);
    else this.setBaseAndExtent(node, offset, node, offset);
  }

  collapseToStart() {
    this.collapse(this.#required().startContainer, this.#required().startOffset);
  }

  collapseToEnd() {
    this.collapse(this.#required().endContainer, this.#required().endOffset);
  }

  /** @param {Node} node */
  extend(node, offset = 0) {
    this.#required();
    this.setBaseAndExtent(/** @type {Node} */ (this.anchorNode), this.anchorOffset, node, offset);
  }

  /** @param {Node} node */
  selectAllChildren(node) {
    this.setBaseAndExtent(node, 0, node, require('native:dom').childCount(node, false));
  }

  deleteFromDocument() {
    this.#range?.deleteContents();
  }

  toString() {
    return this.#range?.toString() ?? '';
  }
}
defineInterface(Selection);

const selection = new Selection(INTERNAL);

module.exports = { Selection, announceSelection, getSelection: () => selection };
