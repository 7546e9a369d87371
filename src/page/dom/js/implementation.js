'use strict';

// The ways to make another document.

const { link } = require('native:dom');
const { INTERNAL, defineInterface, refuse, requireInternal, unsupported } = require('../../../web/js/webidl.js');
const { createText } = require('./character_data.js');
const { createDoctype } = require('./doctype.js');
const { addSkeleton, createDocument } = require('./document.js');
const { parseInto } = require('./markup.js');
const { createHtmlElement } = require('./tags.js');

/** @import { Node } from 'native:dom' */

class DOMImplementation {
  #document;

  /**
   * @param {unknown} key
   * @param {Node} document
   */
  constructor(key, document) {
    requireInternal(key);
    this.#document = document;
  }

  /** @param {string} [title] */
  createHTMLDocument(title = undefined) {
    const document = createDocument();
    const { head } = addSkeleton(document);
    if (title !== undefined) {
      const element = createHtmlElement(document, 'title');
      link(element, createText(document, `${title}`), null);
      link(head, element, null);
    }
    return document;
  }

  /**
   * @param {string} name
   * @param {string} publicId
   * @param {string} systemId
   */
  createDocumentType(name, publicId, systemId) {
    return createDoctype(this.#document, `${name}`, `${publicId}`, `${systemId}`);
  }

  hasFeature() {
    return true;
  }
}
refuse(DOMImplementation, ['createDocument']);
defineInterface(DOMImplementation);

class DOMParser {
  /**
   * @param {string} html
   * @param {string} type
   */
  parseFromString(html, type) {
    if (`${type}` !== 'text/html') throw unsupported(`parsing ${type}`);
    return parseInto(createDocument(), `${html}`, null);
  }
}
defineInterface(DOMParser);

/** @param {Node} document */
const implementation = (document) => new DOMImplementation(INTERNAL, document);

module.exports = { DOMImplementation, DOMParser, implementation };
