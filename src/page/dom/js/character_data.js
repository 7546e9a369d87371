'use strict';

const { createNode, dataOf, documentOf, following, nextOf, parentOf, previousOf, tagOf } = require('native:dom');
const { defineInterface, domError } = require('../../../web/js/webidl.js');
const { ChildNode, ElementSiblings, constructedAs, include } = require('./mixins.js');
const { insert, listeners, remove, replaceData } = require('./mutation.js');
const { Node } = require('./node.js');
const { COMMENT, TEXT, plainTag } = require('./tags.js');

/** @typedef {import('native:dom').Node} AnyNode */

const pageDocument = () => require('./page_document.js').pageDocument();

/** @type {(node: AnyNode, offset: number, count: number) => string} */
function substring(node, offset, count) {
  const data = dataOf(node);
  if (offset > data.length)
    throw domError('IndexSizeError', `The offset ${offset} is past the node's length, ${data.length}.`);
  return data.slice(offset, offset + count);
}

class CharacterData extends Node {
  get data() {
    return dataOf(this);
  }

  set data(value) {
    replaceData(this, 0, Infinity, value === null ? '' : `${value}`);
  }

  get length() {
    return dataOf(this).length;
  }

  /**
   * @param {number} offset
   * @param {number} count
   */
  substringData(offset, count) {
    return substring(this, offset >>> 0, count >>> 0);
  }

  /** @param {string} data */
  appendData(data) {
    const text = `${data}`;
    replaceData(this, dataOf(this).length, 0, text);
  }

  /**
   * @param {number} offset
   * @param {string} data
   */
  insertData(offset, data) {
    replaceData(this, offset >>> 0, 0, `${data}`);
  }

  /**
   * @param {number} offset
   * @param {number} count
   */
  deleteData(offset, count) {
    replaceData(this, offset >>> 0, count >>> 0, '');
  }

  /**
   * @param {number} offset
   * @param {number} count
   * @param {string} data
   */
  replaceData(offset, count, data) {
    replaceData(this, offset >>> 0, count >>> 0, `${data}`);
  }
}
include(CharacterData, ChildNode, ElementSiblings);
defineInterface(CharacterData);

class Text extends CharacterData {
  // @ts-expect-error The object comes from Rust, not from `super`.
  constructor(data = '') {
    return constructedAs(createText(pageDocument(), `${data}`), new.target);
  }

  get wholeText() {
    /** @type {AnyNode | null} */
    let node = this;
    while (isText(previousOf(node))) node = /** @type {AnyNode} */ (previousOf(node));
    let text = '';
    for (; isText(node); node = nextOf(node)) text += dataOf(node);
    return text;
  }

  /** @param {number} offset */
  splitText(offset) {
    return splitText(this, offset >>> 0);
  }
}
defineInterface(Text);

class Comment extends CharacterData {
  // @ts-expect-error The object comes from Rust, not from `super`.
  constructor(data = '') {
    return constructedAs(createNode(commentTag, pageDocument(), `${data}`), new.target);
  }
}
defineInterface(Comment);

const textTag = plainTag(TEXT, '#text', Text);
const commentTag = plainTag(COMMENT, '#comment', Comment);

/** @type {(document: AnyNode, data: string) => AnyNode} */
const createText = (document, data) => createNode(textTag, document, data);

/** @type {(node: AnyNode | null) => node is AnyNode} */
function isText(node) {
  return node !== null && tagOf(node).nodeType === TEXT;
}

/** @type {(node: AnyNode, offset: number) => AnyNode} */
function splitText(node, offset) {
  const tail = createText(documentOf(node), substring(node, offset, Infinity));
  const parent = parentOf(node);
  // Chromium reports the shorter text first, unlike the standard.
  replaceData(node, offset, Infinity, '', parent === null);
  if (parent !== null) {
    insert(parent, tail, nextOf(node));
    listeners.ranges?.textSplit(node, offset, tail);
  }
  return tail;
}

/**
 * Joins neighbouring texts and drops empty ones. Chromium reports each join as a change of its own.
 * @param {AnyNode} root
 */
function normalize(root) {
  for (let node = following(root, root); node !== null;) {
    const current = node;
    const isEmpty = isText(current) && dataOf(current) === '';
    for (let next = nextOf(current); !isEmpty && isText(current) && isText(next); next = nextOf(current)) {
      const { length } = dataOf(current);
      if (dataOf(next) !== '') {
        replaceData(current, length, 0, dataOf(next));
        listeners.ranges?.textsJoined(current, length, next);
      }
      remove(next);
    }
    node = following(current, root);
    if (isEmpty) remove(current);
  }
}

module.exports = { CharacterData, Comment, Text, commentTag, createText, isText, normalize, splitText, textTag };
