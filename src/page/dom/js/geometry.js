'use strict';

// There is no layout. Every box is empty and at the origin, and the first script to measure one is told so.

const { noteUnsupported } = require('native:engine');
const { parentOf } = require('native:dom');
const { warn } = require('native:page');
const { page } = require('./state.js');

/** @import { Node } from 'native:dom' */

const scrolling = () => require('./scrolling.js');

let warned = false;

/** @param {string} member */
function noLayout(member) {
  if (!warned)
    warn(noteUnsupported(`${member} was used, but there is no layout: every element's size and position is 0`));
  warned = true;
  require('./rendering.js').forceLayout();
  return 0;
}

/** @param {string} member */
function emptyRect(member) {
  noLayout(member);
  return new (require('./rect.js').DOMRect)();
}

/**
 * Adds a getter for each measure.
 * @template {object} T
 * @param {T} members
 * @param {string} names
 */
function withMeasures(members, names) {
  for (const name of names.split(' '))
    Object.defineProperty(members, name, { get: () => noLayout(name), configurable: true });
  return members;
}

/** @param {Node} element */
const isRoot = (element) => parentOf(element) === page.document;

const ElementGeometry = withMeasures(
  {
    get clientWidth() {
      return isRoot(this) ? page.viewport.width : noLayout('clientWidth');
    },
    get clientHeight() {
      return isRoot(this) ? page.viewport.height : noLayout('clientHeight');
    },
    get scrollTop() {
      return scrolling().positionOf(this).top;
    },
    set scrollTop(top) {
      scrolling().scroll(this, [{ top }]);
    },
    get scrollLeft() {
      return scrolling().positionOf(this).left;
    },
    set scrollLeft(left) {
      scrolling().scroll(this, [{ left }]);
    },
    getBoundingClientRect: () => emptyRect('getBoundingClientRect()'),
    getClientRects: () => [emptyRect('getClientRects()')],
    scrollIntoView() {
      noLayout('scrollIntoView()');
    },
    /** @param {unknown[]} values */
    scrollTo(...values) {
      scrolling().scroll(this, values);
    },
    /** @param {unknown[]} values */
    scrollBy(...values) {
      scrolling().scroll(this, values, true);
    },
  },
  'clientLeft clientTop scrollHeight scrollWidth',
);

const HtmlGeometry = withMeasures(
  {
    get offsetParent() {
      return null;
    },
  },
  'offsetHeight offsetLeft offsetTop offsetWidth',
);

module.exports = { ElementGeometry, HtmlGeometry, emptyRect, noLayout };
