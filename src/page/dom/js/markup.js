'use strict';

// Between HTML text and nodes.

const dom = require('native:dom');
const { commentTag, textTag } = require('./character_data.js');
const { createFragment } = require('./fragment.js');
const { changeAttribute, listeners, replaceData, takeOut } = require('./mutation.js');
const { COMMENT, DOCTYPE, ELEMENT, TEXT, contentOf, createHtmlElement, elementTag } = require('./tags.js');

/** @import { Node, ParserHooks } from 'native:dom' */

/**
 * Whether parsed scripts run when the parser reaches their end, when they are inserted, or never.
 * @typedef {'page' | 'live' | 'inert'} Scripting
 */

/** @type {Partial<Record<Scripting, ParserHooks>>} */
const hooks = {};

/** The console shows an element whole if its markup is no longer than this. */
const PREVIEW_LENGTH = 200;

/** @type {(scripting: Scripting) => ParserHooks} */
function parserHooks(scripting) {
  return (hooks[scripting] ??= {
    textTag,
    commentTag,
    elementTag,
    contentOf,
    remove: takeOut,
    doctype: (...parts) => require('./doctype.js').createDoctype(...parts),
    created(element, line) {
      if (dom.hasHandlerAttribute(element)) {
        require('./inline_handlers.js').activateInlineHandlers(element, scripting === 'page' ? line : undefined);
      }
      const { html, name } = dom.tagOf(element);
      if (name === 'script') {
        Object.assign(dom.stateOf(element), {
          keepsOrder: true,
          parsing: scripting === 'page',
          started: scripting === 'inert',
        });
      } else if (html === 'link') {
        dom.stateOf(element).parsing = scripting === 'page';
      } else if (html === 'img' || html === 'details') {
        require('./reactions.js').created(element);
      }
    },
    inserted(node) {
      const parent = /** @type {Node} */ (dom.parentOf(node));
      listeners.observers?.childrenChanged(parent, [node], [], dom.previousOf(node), dom.nextOf(node));
    },
    connected(element) {
      if (dom.tagOf(element).html !== 'script') require('./reactions.js').connected(element);
    },
    appendText: (text, data) => replaceData(text, dom.dataOf(text).length, 0, data),
    addAttribute(element, name, value) {
      if (dom.getAttribute(element, name) === null) changeAttribute(element, name, value);
    },
    associate: (...tie) => require('./form_owner.js').associate(...tie),
    moved(element) {
      listeners.searches?.moved(element);
      return listeners.searches !== undefined;
    },
  });
}

/**
 * Parses all of `html` into `root`.
 * @type {(root: Node, html: string, context: Node | null, scripting?: Scripting) => Node}
 */
function parseInto(root, html, context, scripting = 'inert') {
  const parser = dom.createParser(root, html, parserHooks(scripting), context);
  while (dom.resumeParser(parser) !== null);
  dom.finishParser(parser);
  return root;
}

/**
 * Parses `html` as the content of `context`, or of a body if that is no element.
 * @type {(context: Node, html: string, scripting?: Scripting) => Node}
 */
function parseFragment(context, html, scripting) {
  const tag = dom.tagOf(context);
  const document = dom.documentOf(tag.html === 'template' ? contentOf(context) : context);
  const element = tag.nodeType === ELEMENT ? context : createHtmlElement(document, 'body');
  return parseInto(createFragment(document), html, element, scripting);
}

/**
 * How the console shows a node.
 * @param {Node} node
 */
function preview(node) {
  const { nodeType, nodeName, name } = dom.tagOf(node);
  if (nodeType === TEXT) return `#text ${JSON.stringify(dom.dataOf(node))}`;
  if (nodeType !== ELEMENT && nodeType !== COMMENT && nodeType !== DOCTYPE) return nodeName;
  const markup = dom.serialize(node, true);
  if (nodeType !== ELEMENT || (markup.length <= PREVIEW_LENGTH && !markup.includes('\n'))) return markup;
  return `${markup.slice(0, markup.indexOf('>') + 1)}…</${name}>`;
}

module.exports = { parseFragment, parseInto, parserHooks, preview };
