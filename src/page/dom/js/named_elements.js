'use strict';

// The elements that are a window's properties: https://html.spec.whatwg.org/#named-access-on-the-window-object.

const { elementById, getAttribute } = require('native:dom');
const { arrayItems, elementCollection } = require('./collections.js');
const { groupsIn, inTreeOrder } = require('./groups.js');

/** @import { Node } from 'native:dom' */

/** @type {(attribute: string, selector: string) => import('./groups.js').Grouping} */
const by = (attribute, selector) => ({
  selector,
  attributes: [attribute],
  keysOf: (element) => [getAttribute(element, attribute) ?? ''],
});

const BY_ID = by('id', '[id]');
const BY_NAME = by('name', 'embed[name], form[name], img[name], object[name]');

/** @type {Map<string, object>} A name gives the same collection each time. */
const collections = new Map();

/** @type {(document: Node, name: string) => Node[]} */
function elementsNamed(document, name) {
  const withName = groupsIn(document, BY_NAME).sorted(name);
  // Most names that get here are of globals that do not exist, and need no index of the ids.
  if (!elementById(document, name)) return withName;
  const withId = groupsIn(document, BY_ID).sorted(name);
  return withName.length === 0 ? withId : inTreeOrder([...new Set([...withId, ...withName])]);
}

/**
 * The one element that has this name, or a live collection if several have.
 * @type {(document: () => Node, name: string) => object | undefined}
 */
function elementOrCollection(document, name) {
  const found = name === '' ? [] : elementsNamed(document(), name);
  if (found.length < 2) return found[0];
  if (!collections.has(name))
    collections.set(name, elementCollection(arrayItems(() => elementsNamed(document(), name))));
  return collections.get(name);
}

module.exports = { elementOrCollection };
