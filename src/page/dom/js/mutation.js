'use strict';

// Every change to a tree, as in https://dom.spec.whatwg.org/#mutation-algorithms.

const dom = require('native:dom');
const { acrossRealms } = require('native:engine');
const { homeOf } = require('./home.js');
const { markDirty } = require('./rendering.js');
const { page } = require('./state.js');
const { domError } = require('../../../web/js/webidl.js');
const { ATTRIBUTE, DOCTYPE, DOCUMENT, ELEMENT, FRAGMENT, TEXT } = require('./tags.js');

/** @import { Node } from 'native:dom' */

const { childrenOf, firstChildOf, isConnected, link, nearestWatched, nextOf, parentOf, previousOf, tagOf } = dom;
const { appendPlainly, putAttribute, unlink, wouldEnclose } = dom;

// Any realm may change any document, so all realms share these.

/** Counters that tell a cache when to look again. */
const changes = acrossRealms('tree changes', { elements: 0, attributes: 0 });

/** The parts that hear of changes. Each is absent until a script first uses it. */
const listeners = acrossRealms('tree listeners', {
  /** @type {typeof import('./observer_registry.js') | undefined} */
  observers: undefined,
  /** @type {typeof import('./live_ranges.js') | undefined} */
  ranges: undefined,
  /** @type {typeof import('./journal.js').recorder | undefined} */
  searches: undefined,
  /** @type {{ unloadInside(root: Node, which: 'with root' | 'below root', isQuiet?: boolean): void } | undefined} */
  frames: undefined,
});

/** @type {Node[]} */
const NONE = [];

/** The bits of `appendPlainly`'s answer. */
const [IS_ELEMENT, IS_WATCHED, IS_CONNECTED] = [2, 4, 8];

/** @param {string} text */
const splitTokens = (text) => text.match(/[^\t\n\f\r ]+/g) ?? /** @type {string[]} */ ([]);

/** @param {Node} node */
function touch(node) {
  if (!isConnected(node)) return;
  const document = dom.documentOf(node);
  if (document === page.document) markDirty();
  else if (document === homeOf(node).page.document) homeOf(node).load('./rendering.js').markDirty();
}

/** @param {Node} element */
function noteMove(element) {
  changes.elements++;
  listeners.searches?.moved(element);
}

/** @param {string} message */
const hierarchyError = (message) => domError('HierarchyRequestError', message);

/**
 * Throws unless `node` may go into `parent`, before `child` or in its place.
 * @type {(parent: Node, node: Node, child: Node | null, leaving: Node[]) => void}
 */
function checkInsertion(parent, node, child, leaving) {
  const parentType = tagOf(parent).nodeType;
  const type = tagOf(node).nodeType;
  if (parentType !== ELEMENT && parentType !== DOCUMENT && parentType !== FRAGMENT) {
    throw hierarchyError('This node type does not support this method.');
  }
  if (wouldEnclose(node, parent)) throw hierarchyError('The new child element contains the parent.');
  if (child !== null && parentOf(child) !== parent) {
    throw domError('NotFoundError', 'The reference node is not a child of this node.');
  }
  if (type === DOCUMENT || type === ATTRIBUTE || (type === DOCTYPE && parentType !== DOCUMENT)) {
    throw hierarchyError(`Nodes of type '${tagOf(node).nodeName}' may not be inserted here.`);
  }
  if (parentType === DOCUMENT)
    checkDocumentChildren(parent, type === FRAGMENT ? childrenOf(node) : [node], child, leaving);
}

/** @type {(document: Node, nodes: Node[], child: Node | null, leaving: Node[]) => void} */
function checkDocumentChildren(document, nodes, child, leaving) {
  const old = childrenOf(document);
  const at = child === null ? old.length : old.indexOf(child);
  const stays = (/** @type {Node} */ node) => !leaving.includes(node);
  const types = [...old.slice(0, at).filter(stays), ...nodes, ...old.slice(at).filter(stays)].map(
    (node) => tagOf(node).nodeType,
  );
  const order = types.filter((type) => type === DOCTYPE || type === ELEMENT || type === TEXT).join();
  if (!['', `${DOCTYPE}`, `${ELEMENT}`, `${DOCTYPE},${ELEMENT}`].includes(order)) {
    throw hierarchyError('A document may have only one doctype, then one element, and no text.');
  }
}

/**
 * Takes a node out of its parent, with no record.
 * @type {(node: Node, parent: Node) => void}
 */
function detach(node, parent) {
  // No script may run from here on, so a frame that is still there goes without a word.
  listeners.frames?.unloadInside(node, 'with root', true);
  listeners.ranges?.beforeRemoval(node, parent);
  unlink(node);
  if (tagOf(node).nodeType === ELEMENT) noteMove(node);
  if (page.focused !== null && !isConnected(page.focused)) page.focused = null;
  listeners.observers?.followRemoved(node, parent);
}

/**
 * Takes a node out of its parent, if it has one.
 * @param {Node} node
 */
function takeOut(node) {
  const parent = parentOf(node);
  if (parent === null) return;
  listeners.observers?.childrenChanged(parent, NONE, [node], previousOf(node), nextOf(node));
  detach(node, parent);
  if (!page.dirty) touch(parent);
}

/**
 * Chromium blurs an element before it leaves the document. That runs listeners, so it comes before any check.
 * @param {Node} node
 */
function blurInside(node) {
  if (page.focused !== null && dom.contains(node, page.focused)) require('./focus.js').moveFocus(null);
}

/** @param {Node} node */
function remove(node) {
  if (page.focused !== null) {
    const parent = parentOf(node);
    blurInside(node);
    if (parentOf(node) !== parent) {
      throw domError(
        'NotFoundError',
        "The node to be removed is no longer a child of this node. Perhaps it was moved in a 'blur' event handler?",
      );
    }
  }
  listeners.frames?.unloadInside(node, 'with root');
  takeOut(node);
}

/**
 * Frees the nodes that inserting `node` really inserts: itself, or a fragment's children.
 * @param {Node} node
 */
function takeNodes(node) {
  if (tagOf(node).nodeType !== FRAGMENT) {
    if (parentOf(node) !== null) takeOut(node);
    return [node];
  }
  const nodes = childrenOf(node);
  if (nodes.length > 0) splice(node, NONE, nodes, null);
  return nodes;
}

/**
 * Replaces a run of children by parentless nodes, which go before `next`, and records that as one change.
 * @type {(parent: Node, added: Node[], removed: Node[], next: Node | null) => void}
 */
function splice(parent, added, removed, next) {
  if (added.length === 0 && removed.length === 0) return;
  for (let index = 0; index < removed.length; index++) detach(removed[index], parent);
  if (listeners.observers !== undefined && nearestWatched(parent) !== null) {
    const previous = next === null ? dom.lastChildOf(parent) : previousOf(next);
    listeners.observers?.childrenChanged(parent, added, removed, previous, next);
  }
  /** @type {Node[][] | undefined} */
  let connected;
  for (let index = 0; index < added.length; index++) {
    const reactive = link(parent, added[index], next);
    if (reactive !== undefined) (connected ??= []).push(reactive);
    if (tagOf(added[index]).nodeType === ELEMENT) noteMove(added[index]);
  }
  if (!page.dirty) touch(parent);
  // Scripts run only now, with the tree complete.
  if (tagOf(parent).reactive && added.length > 0) require('./reactions.js').childrenAdded(parent);
  if (connected !== undefined) require('./reactions.js').allConnected(connected.flat());
}

/**
 * The short way to append a new node. Returns false if the long one is needed.
 * @type {(parent: Node, node: Node) => boolean}
 */
function appendQuickly(parent, node) {
  const outcome = appendPlainly(parent, node);
  if (outcome & IS_ELEMENT) noteMove(node);
  if (outcome & IS_WATCHED) listeners.observers?.childrenChanged(parent, [node], NONE, previousOf(node), null);
  if (outcome & IS_CONNECTED && !page.dirty) touch(parent);
  return outcome !== 0;
}

/** @type {(parent: Node, node: Node, child: Node | null) => Node} */
function insert(parent, node, child) {
  if (child === null && appendQuickly(parent, node)) return node;
  if (page.focused !== null) blurInside(node);
  checkInsertion(parent, node, child, NONE);
  if (listeners.frames !== undefined) {
    listeners.frames.unloadInside(node, 'with root');
    checkInsertion(parent, node, child, NONE);
  }
  const next = child === node ? nextOf(node) : child;
  splice(parent, takeNodes(node), NONE, next);
  return node;
}

/** @type {(parent: Node, node: Node, child: Node) => void} */
function replace(parent, node, child) {
  blurInside(node);
  blurInside(child);
  checkInsertion(parent, node, child, [child]);
  if (listeners.frames !== undefined) {
    for (const leaving of [node, child]) listeners.frames.unloadInside(leaving, 'with root');
    checkInsertion(parent, node, child, [child]);
  }
  const after = nextOf(child);
  const next = after === node ? nextOf(node) : after;
  splice(parent, takeNodes(node), node === child ? NONE : [child], next);
}

/** @type {(parent: Node, node: Node | null) => void} */
function replaceAll(parent, node) {
  if (node !== null && firstChildOf(parent) === null && appendQuickly(parent, node)) return;
  if (page.focused !== null || listeners.frames !== undefined) {
    if (page.focused !== parent) blurInside(parent);
    if (node !== null) blurInside(node);
    if (node !== null) listeners.frames?.unloadInside(node, 'with root');
    listeners.frames?.unloadInside(parent, 'below root');
    if (node !== null && wouldEnclose(node, parent)) throw hierarchyError('The new child element contains the parent.');
  }
  const added = node === null ? NONE : parentOf(node) === parent ? [node] : takeNodes(node);
  splice(parent, added, firstChildOf(parent) === null ? NONE : childrenOf(parent), null);
}

/**
 * Replaces `count` code units of a text or comment.
 * @type {(node: Node, offset: number, count: number, text: string, movesRanges?: boolean) => void}
 */
function replaceData(node, offset, count, text, movesRanges = true) {
  const old = dom.dataOf(node);
  if (offset > old.length)
    throw domError('IndexSizeError', `The offset ${offset} is past the node's length, ${old.length}.`);
  listeners.observers?.dataChanged(node, old);
  dom.setData(node, offset === old.length ? old + text : old.slice(0, offset) + text + old.slice(offset + count));
  if (movesRanges) listeners.ranges?.dataReplaced(node, offset, count, text.length);
  if (!page.dirty) touch(node);
}

/**
 * Sets an attribute whose name is known to be valid, or with `null` removes it.
 * @type {(element: Node, name: string, value: string | null,
 *   namespace?: string | null, prefix?: string | null) => void}
 */
function changeAttribute(element, name, value, namespace = null, prefix = null) {
  const old =
    namespace === null ? putAttribute(element, name, value) : putAttribute(element, name, value, namespace, prefix);
  if (old === null && value === null) return;
  listeners.observers?.attributeChanged(element, name, namespace, old);
  if (!page.dirty) touch(element);
  if (value === null && dom.peekState(element)?.attrs)
    require('./attr.js').release(element, name, namespace, old ?? '');
  if (namespace !== null) return;
  changes.attributes++;
  listeners.searches?.attributeChanged(element, name);
  if (name === 'class' || name === 'style') return;
  if (name.startsWith('on')) {
    require('./inline_handlers.js').setInlineHandler(element, name, value);
  } else if (tagOf(element).reactive) {
    require('./reactions.js').attributeChanged(element, name, value, old);
  }
}

module.exports = {
  changeAttribute,
  changes,
  checkInsertion,
  insert,
  listeners,
  remove,
  replace,
  replaceAll,
  replaceData,
  splitTokens,
  takeOut,
};
