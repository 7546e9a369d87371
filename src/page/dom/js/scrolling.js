'use strict';

// Scroll positions. With no layout a page has no end, so it scrolls as far down and right as it is asked to.

const { parentOf, stateOf } = require('native:dom');
const { requestCommit } = require('native:page');
const { inNextFrame, markDirty } = require('./rendering.js');
const { page } = require('./state.js');

/** @typedef {{ left: number, top: number }} Position */

const viewport = { left: 0, top: 0 };

/**
 * What has moved since the last frame.
 * @type {Set<object>}
 */
const moved = new Set();

/** @param {object} target the window or an element */
const isViewport = (target) => target === globalThis || parentOf(target) === page.document;

/** @type {(target: object) => Position} */
const positionOf = (target) => (isViewport(target) ? viewport : (stateOf(target).scroll ??= { left: 0, top: 0 }));

function fireScrollEvents() {
  const { fireSimple } = require('./event_tree.js');
  const targets = [...moved];
  moved.clear();
  for (const type of ['scroll', 'scrollend']) {
    for (const target of targets) fireSimple(target, type, { bubbles: target === page.document });
  }
}

/**
 * Takes the arguments of `scrollTo`, or with `relative` those of `scrollBy`.
 * @type {(target: object, values: any[], relative?: boolean) => void}
 */
function scroll(target, values, relative = false) {
  const wanted = values.length > 1 ? { left: values[0], top: values[1] } : (values[0] ?? {});
  const position = positionOf(target);
  for (const side of /** @type {const} */ (['left', 'top'])) {
    if (wanted[side] === undefined) continue;
    const offset = Math.max(0, (relative ? position[side] : 0) + (Number.isFinite(+wanted[side]) ? +wanted[side] : 0));
    if (offset === position[side]) continue;
    position[side] = offset;
    moved.add(position === viewport ? require('./page_document.js').pageDocument() : target);
    inNextFrame('events', fireScrollEvents);
    markDirty();
    requestCommit();
  }
}

module.exports = { isViewport, positionOf, scroll };
