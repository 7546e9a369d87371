'use strict';

const { createNode } = require('native:dom');
const { defineInterface } = require('../../../web/js/webidl.js');
const { ElementById, ParentNode, constructedAs, include } = require('./mixins.js');
const { Node } = require('./node.js');
const { FRAGMENT, plainTag } = require('./tags.js');

class DocumentFragment extends Node {
  // @ts-expect-error The object comes from Rust, not from `super`.
  constructor() {
    return constructedAs(createFragment(require('./page_document.js').pageDocument()), new.target);
  }
}
include(DocumentFragment, ParentNode, ElementById);
defineInterface(DocumentFragment);

/** There are no shadow trees, but libraries ask whether a node is one. */
class ShadowRoot extends Node {}
Object.setPrototypeOf(ShadowRoot.prototype, DocumentFragment.prototype);
defineInterface(ShadowRoot);

const fragmentTag = plainTag(FRAGMENT, '#document-fragment', DocumentFragment);

/** @param {import('native:dom').Node} document */
const createFragment = (document) => createNode(fragmentTag, document);

module.exports = { DocumentFragment, ShadowRoot, createFragment };
