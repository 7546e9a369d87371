'use strict';

const { createNode, dataOf, stateOf } = require('native:dom');
const { defineInterface } = require('../../../web/js/webidl.js');
const { ChildNode, include } = require('./mixins.js');
const { Node } = require('./node.js');
const { DOCTYPE, plainTag } = require('./tags.js');

class DocumentType extends Node {
  get name() {
    return dataOf(this);
  }

  get publicId() {
    return stateOf(this).publicId;
  }

  get systemId() {
    return stateOf(this).systemId;
  }
}
include(DocumentType, ChildNode);
defineInterface(DocumentType);

const doctypeTag = plainTag(DOCTYPE, '#doctype', DocumentType);

/** @type {import('native:dom').ParserHooks['doctype']} */
function createDoctype(document, name, publicId, systemId) {
  const doctype = createNode(doctypeTag, document, name);
  Object.assign(stateOf(doctype), { publicId, systemId });
  return doctype;
}

module.exports = { DocumentType, createDoctype };
