'use strict';

const dom = require('native:dom');
const {
  defineInterface,
  domError,
  refuse,
  requireArguments,
  requireInternal,
  unsupported,
} = require('../../../web/js/webidl.js');
const { page } = require('./state.js');
const { commentTag, createText } = require('./character_data.js');
const { liveList, NodeList } = require('./collections.js');
const { createFragment } = require('./fragment.js');
const { defineEventHandlers } = require('./handler_types.js');
const { ElementById, ElementSearch, ParentNode, constructedAs, include } = require('./mixins.js');
const { insert, remove, replace, splitTokens } = require('./mutation.js');
const { Node, setText } = require('./node.js');
const tags = require('./tags.js');

/** @typedef {import('native:dom').Node} AnyNode */

const { childrenOf, createNode, link, peekState, stateOf, tagOf } = dom;
const { ATTRIBUTE, DOCTYPE, DOCUMENT, ELEMENT, createHtmlElement, isHtml } = tags;

const searches = () => require('./search.js');

/** @param {AnyNode} parent */
const firstElementOf = (parent) => dom.childAt(parent, 0, true);

/** @type {(document: AnyNode, name: string) => AnyNode | null} */
function sectionOf(document, name) {
  const root = firstElementOf(document);
  let child = isHtml(root, 'html') ? firstElementOf(root) : null;
  while (child !== null && tagOf(child).html !== name) child = dom.nextElementOf(child);
  return child;
}

/** @param {AnyNode} document */
const bodyOf = (document) => sectionOf(document, 'body');

/** @type {(document: AnyNode) => AnyNode | undefined} */
const titleOf = (document) => searches().search(document, 'title:not(svg *)').at(0);

/** @type {(document: AnyNode) => string} */
const encodingOf = (document) => peekState(document)?.encoding ?? 'UTF-8';

/** @param {AnyNode} document */
const isShown = (document) => document === page.document && page.isActive;

/** @param {AnyNode} node */
function checkMovable(node) {
  if (tagOf(node).nodeType === DOCUMENT) throw domError('NotSupportedError', 'A document cannot be put into another.');
  return node;
}

class Document extends Node {
  // @ts-expect-error The object comes from Rust, not from `super`.
  constructor() {
    return constructedAs(createDocument(), new.target);
  }

  get implementation() {
    return (stateOf(this).implementation ??= require('./implementation.js').implementation(this));
  }

  get URL() {
    return this === page.document ? page.url : 'about:blank';
  }

  get documentURI() {
    return this === page.document ? page.url : 'about:blank';
  }

  get location() {
    return isShown(this) ? require('host:navigation').location : null;
  }

  get referrer() {
    return this === page.document ? page.referrer : '';
  }

  get fullscreenEnabled() {
    const { page: home } = require('./home.js').homeOf(this);
    return this === home.document && home.isActive && (home.frameWindow?.allowsFullscreen() ?? true);
  }

  get compatMode() {
    return dom.inQuirksMode(this) ? 'BackCompat' : 'CSS1Compat';
  }

  get characterSet() {
    return encodingOf(this);
  }

  get charset() {
    return encodingOf(this);
  }

  get inputEncoding() {
    return encodingOf(this);
  }

  get contentType() {
    return this === page.document ? page.contentType : 'text/html';
  }

  get readyState() {
    return this === page.document ? page.readyState : 'complete';
  }

  get hidden() {
    return this !== page.document || page.hidden;
  }

  get visibilityState() {
    return this !== page.document || page.hidden ? 'hidden' : 'visible';
  }

  get defaultView() {
    return isShown(this) ? globalThis : null;
  }

  get currentScript() {
    if (this !== page.document) return null;
    return page.currentScript === 'program' ? stateOf(this).program : page.currentScript;
  }

  get activeElement() {
    return (this === page.document && page.focused) || bodyOf(this);
  }

  get doctype() {
    return childrenOf(this).find((child) => tagOf(child).nodeType === DOCTYPE) ?? null;
  }

  get documentElement() {
    return firstElementOf(this);
  }

  get scrollingElement() {
    return dom.inQuirksMode(this) ? bodyOf(this) : firstElementOf(this);
  }

  get head() {
    return sectionOf(this, 'head');
  }

  get body() {
    return bodyOf(this);
  }

  set body(body) {
    const [root, old] = [firstElementOf(this), bodyOf(this)];
    if (root === null || !isHtml(body, 'body'))
      throw domError('HierarchyRequestError', 'The new body must be a body element, in a root.');
    if (old === null) insert(root, body, null);
    else if (old !== body) replace(root, body, old);
  }

  get title() {
    const title = titleOf(this);
    return title ? splitTokens(dom.textOf(title)).join(' ') : '';
  }

  set title(text) {
    const head = sectionOf(this, 'head');
    const title = titleOf(this) ?? (head && insert(head, createHtmlElement(this, 'title'), null));
    if (title) setText(title, `${text}`);
  }

  get cookie() {
    return require('./cookies.js').read();
  }

  set cookie(text) {
    require('./cookies.js').write(`${text}`);
  }

  get timeline() {
    return require('./animation.js').timeline;
  }

  get forms() {
    return searches().liveSearch(this, 'form');
  }

  get images() {
    return searches().liveSearch(this, 'img');
  }

  get links() {
    return searches().liveSearch(this, 'a[href], area[href]', { attributes: ['href'] });
  }

  get scripts() {
    return searches().liveSearch(this, 'script');
  }

  /** @param {string} name */
  getElementsByName(name) {
    const wanted = `${name}`;
    const test = (/** @type {AnyNode} */ element) => dom.getAttribute(element, 'name') === wanted;
    const found = searches().search(this, '[name]', { attributes: ['name'], test, key: `/name ${wanted}` });
    return liveList(NodeList, { size: () => found.size(), at: (index) => found.at(index) });
  }

  /** @param {string} name */
  createElement(name) {
    if (name === undefined) requireArguments(arguments.length, 1, "execute 'createElement' on 'Document'");
    return createHtmlElement(this, `${name}`);
  }

  /**
   * @param {string | null} namespaceValue
   * @param {string} qualifiedName
   */
  createElementNS(namespaceValue, qualifiedName) {
    // Some libraries make every element this way.
    if (namespaceValue === tags.HTML && /^[a-z\d]+$/.test(qualifiedName))
      return createHtmlElement(this, `${qualifiedName}`);
    const [name, namespace, prefix] = tags.splitName(namespaceValue, `${qualifiedName}`, ELEMENT);
    return createNode(tags.elementTag(namespace, name, prefix), this);
  }

  createDocumentFragment() {
    return createFragment(this);
  }

  /** @param {string} data */
  createTextNode(data) {
    return createText(this, `${data}`);
  }

  /** @param {string} data */
  createComment(data) {
    return createNode(commentTag, this, `${data}`);
  }

  /** @param {string} name */
  createAttribute(name) {
    return require('./attr.js').createAttr(this, [
      tags.asciiLowercase(tags.checkName(`${name}`, ATTRIBUTE)),
      null,
      null,
    ]);
  }

  /**
   * @param {string | null} namespace
   * @param {string} name
   */
  createAttributeNS(namespace, name) {
    return require('./attr.js').createAttr(this, tags.splitName(namespace, `${name}`, ATTRIBUTE));
  }

  /** @param {string} type */
  createEvent(type) {
    return require('./other_events.js').createEvent(`${type}`);
  }

  createRange() {
    return require('./range.js').createRange(this);
  }

  /**
   * @param {AnyNode} root
   * @param {any} [filter]
   */
  createTreeWalker(root, whatToShow = -1, filter = null) {
    return require('./traversal.js').createTreeWalker(root, whatToShow, filter);
  }

  /**
   * @param {AnyNode} root
   * @param {any} [filter]
   */
  createNodeIterator(root, whatToShow = -1, filter = null) {
    return require('./traversal.js').createNodeIterator(root, whatToShow, filter);
  }

  /** @param {AnyNode} node */
  importNode(node, deep = false) {
    return require('./clone.js').clone(checkMovable(node), this, deep);
  }

  /** @param {AnyNode} node */
  adoptNode(node) {
    remove(checkMovable(node));
    dom.adopt(node, this);
    return node;
  }

  open() {
    if (arguments.length > 2) throw unsupported('Document.open() with three arguments');
    require('./loader/reopening.js').open(this);
    return this;
  }

  close() {
    require('./loader/reopening.js').close(this);
  }

  /** @param {unknown[]} pieces */
  write(...pieces) {
    write(this, pieces);
  }

  /** @param {unknown[]} pieces */
  writeln(...pieces) {
    write(this, [...pieces, '\n']);
  }

  getSelection() {
    return this === page.document ? require('./selection.js').getSelection() : null;
  }

  hasFocus() {
    return this === page.document && !page.hidden && (page.frameWindow?.hasFocus() ?? true);
  }

  getAnimations() {
    return require('./animation.js').animationsOf(this, true);
  }
}
include(Document, ParentNode, ElementSearch, ElementById);
defineEventHandlers(Document, ['readystatechange', 'visibilitychange']);
refuse(Document, ['createCDATASection', 'createProcessingInstruction', 'elementFromPoint', 'evaluate', 'execCommand']);
defineInterface(Document);

class HTMLDocument extends Document {
  constructor() {
    requireInternal(undefined);
    super();
  }
}
defineInterface(HTMLDocument);

/** @type {(document: AnyNode, pieces: unknown[]) => void} */
function write(document, pieces) {
  require('./loader/reopening.js').write(document, pieces.map((piece) => `${piece}`).join(''));
}

const documentTag = tags.plainTag(DOCUMENT, '#document', HTMLDocument);

function createDocument() {
  return createNode(documentTag, null);
}

/**
 * Gives a new document a doctype, a head and a body.
 * @param {AnyNode} document
 */
function addSkeleton(document) {
  const [html, head, body] = ['html', 'head', 'body'].map((name) => createHtmlElement(document, name));
  link(document, require('./doctype.js').createDoctype(document, 'html', '', ''), null);
  link(document, html, null);
  link(html, head, null);
  link(html, body, null);
  return { head, body };
}

module.exports = { Document, HTMLDocument, addSkeleton, bodyOf, createDocument };
