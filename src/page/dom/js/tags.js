'use strict';

// Node types, namespaces, and the tag that nodes of one kind and name share. An interface loads with its first node.

const { createNode, createTag, documentOf, pair, partnerOf, stateOf, tagOf } = require('native:dom');
const { domError } = require('../../../web/js/webidl.js');

/** @import { Node, Tag } from 'native:dom' */

const ELEMENT = 1;
const ATTRIBUTE = 2;
const TEXT = 3;
const COMMENT = 8;
const DOCUMENT = 9;
const DOCTYPE = 10;
const FRAGMENT = 11;

const HTML = 'http://www.w3.org/1999/xhtml';
const SVG = 'http://www.w3.org/2000/svg';
const XML = 'http://www.w3.org/XML/1998/namespace';
const XMLNS = 'http://www.w3.org/2000/xmlns/';

const REACTIVE = new Set([
  'base',
  'details',
  'embed',
  'frame',
  'iframe',
  'img',
  'input',
  'link',
  'meta',
  'object',
  'script',
  'style',
]);
const ELEMENT_NAME = /^(?:[A-Za-z][^\0\t\n\f\r />]*|[:_\x80-\uffff][-\w.:\x80-\uffff]*)$/;
const ATTRIBUTE_NAME = /^[^\0\t\n\f\r />=]+$/;

/** Tags are only a cache, which is emptied at this size so that made-up names cannot fill the memory. */
const MAX_CACHED = 4096;

/** @type {Map<string, Tag>} */
const cache = new Map();

/** @type {(text: string) => string} */
const asciiLowercase = (text) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase());

/** @type {(nodeType: number, nodeName: string, type: Function) => Tag} */
function plainTag(nodeType, nodeName, { prototype }) {
  return createTag({
    nodeType,
    nodeName,
    name: '',
    namespace: null,
    prefix: null,
    html: '',
    prototype,
    reactive: false,
  });
}

/** @type {(key: string, tag: Tag) => Tag} */
function remember(key, tag) {
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(key, tag);
  return tag;
}

/** @type {(namespace: string | null, name: string, prefix?: string | null) => Tag} */
function elementTag(namespace, name, prefix = null) {
  const key = `${namespace ?? ''} ${prefix ?? ''} ${name}`;
  const known = cache.get(key);
  if (known) return known;
  const html = namespace === HTML ? name : '';
  const qualified = prefix === null ? name : `${prefix}:${name}`;
  const nodeName = html ? qualified.replace(/[a-z]+/g, (run) => run.toUpperCase()) : qualified;
  const { prototype } = require('./interfaces.js').interfaceFor(namespace, name);
  const reactive = REACTIVE.has(html) || (namespace === SVG && name === 'script');
  return remember(key, createTag({ nodeType: ELEMENT, nodeName, name, namespace, prefix, html, prototype, reactive }));
}

/** @type {(document: Node, name: string) => Node} */
function createHtmlElement(document, name) {
  const tag = cache.get(name) ?? remember(checkName(name, ELEMENT), elementTag(HTML, asciiLowercase(name)));
  return createNode(tag, document);
}

/** @type {(name: string, nodeType: number) => string} */
function checkName(name, nodeType) {
  if ((nodeType === ELEMENT ? ELEMENT_NAME : ATTRIBUTE_NAME).test(name)) return name;
  throw domError(
    'InvalidCharacterError',
    `'${name}' is not a valid ${nodeType === ELEMENT ? 'tag' : 'attribute'} name.`,
  );
}

/** @type {(value: unknown) => string | null} */
const toNamespace = (value) => (value == null ? null : `${value}` || null);

/**
 * https://dom.spec.whatwg.org/#validate-and-extract
 * @type {(namespaceValue: unknown, qualified: string, nodeType: number) => import('native:dom').AttributeName}
 */
function splitName(namespaceValue, qualified, nodeType) {
  const namespace = toNamespace(namespaceValue);
  const colon = qualified.indexOf(':');
  const prefix = colon < 0 ? null : checkName(qualified.slice(0, colon), ATTRIBUTE);
  const name = checkName(qualified.slice(colon + 1), nodeType);
  const misplaced = prefix !== null && (namespace === null || (prefix === 'xml' && namespace !== XML));
  if (misplaced || ((prefix ?? name) === 'xmlns') !== (namespace === XMLNS)) {
    throw domError('NamespaceError', `'${qualified}' cannot be in the namespace '${namespace ?? ''}'.`);
  }
  return [name, namespace, prefix];
}

/** @type {(node: Node | null, name: string) => node is Node} */
function isHtml(node, name) {
  return node !== null && tagOf(node).html === name;
}

/**
 * A template's content, which belongs to a document where nothing runs.
 * @type {(template: Node) => Node}
 */
function contentOf(template) {
  const existing = partnerOf(template);
  if (existing) return existing;
  const owner = stateOf(documentOf(template));
  if (!owner.inertDocument) {
    owner.inertDocument = require('./document.js').createDocument();
    stateOf(owner.inertDocument).inertDocument = owner.inertDocument;
  }
  const content = require('./fragment.js').createFragment(owner.inertDocument);
  pair(template, content);
  return content;
}

module.exports = {
  ATTRIBUTE,
  COMMENT,
  DOCTYPE,
  DOCUMENT,
  ELEMENT,
  FRAGMENT,
  HTML,
  SVG,
  TEXT,
  XML,
  asciiLowercase,
  checkName,
  contentOf,
  createHtmlElement,
  elementTag,
  isHtml,
  plainTag,
  splitName,
  toNamespace,
};
