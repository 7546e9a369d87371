'use strict';

// What the compositor's thread must know of a page to scroll it. `renderer/compositor.rs` has the protocol.

const { acrossRealms } = require('native:engine');
const { requestCommit } = require('native:page');
const { listenersOf } = require('../../../web/js/listeners.js');

/** @typedef {[name: string, offset: number, mayCancel: boolean]} Layer */

/** @type {{ all: Set<WeakRef<object>>, byTarget: WeakMap<object, WeakRef<object>> }} The targets that can cancel. */
const cancellers = acrossRealms('wheel listeners', { all: new Set(), byTarget: new WeakMap() });

/** @param {object} target */
const canCancelWheel = (target) => listenersOf(target, 'wheel').some((listener) => !listener.passive);

/** @param {object} target It has got or lost a `wheel` listener. */
function noteWheelListeners(target) {
  const reference = cancellers.byTarget.get(target) ?? new WeakRef(target);
  cancellers.byTarget.set(target, reference);
  const hadNone = cancellers.all.size === 0;
  if (canCancelWheel(target)) cancellers.all.add(reference);
  else cancellers.all.delete(reference);
  requestCommit(hadNone && cancellers.all.size > 0);
}

/** The mouse may have moved since the last commit, so a listener anywhere in the document counts. */
function mayCancel() {
  const { documentOf, isConnected, isNode } = require('native:dom');
  const { page } = require('../../dom/js/state.js');
  for (const reference of cancellers.all) {
    const target = reference.deref();
    if (target === undefined) cancellers.all.delete(reference);
    if (target === globalThis || (isNode(target) && isConnected(target) && documentOf(target) === page.document))
      return true;
  }
  return false;
}

/**
 * This window's. Its offset includes the turns that have scrolled, and that scripts will see in the next frame.
 * @returns {Layer}
 */
function layer() {
  const { getAttribute, isNode, tagOf } = require('native:dom');
  const { isViewport, positionOf } = require('../../dom/js/scrolling.js');
  const { page } = require('../../dom/js/state.js');
  const scroller = page.hovered.length > 0 ? require('./mouse.js').scroller() : globalThis;
  const turns = require('./input.js').waitingScrolls();
  const offset = turns.reduce((top, pixels) => Math.max(0, top + pixels), positionOf(scroller).top);
  if (!isNode(scroller) || isViewport(scroller)) return ['the page', offset, mayCancel()];
  const id = getAttribute(scroller, 'id');
  return [id ? `#${id}` : `<${tagOf(scroller).name}>`, offset, mayCancel()];
}

/** @returns {[tab: number, ...Layer][]} */
function layersOfTabs() {
  if (!require('native:sites').renderer) return [[0, ...layer()]];
  const frames = require('./frames/tree.js').localFrames();
  return frames.filter(({ parent }) => parent === null).map(({ id, window }) => [id, ...window.layer()]);
}

module.exports = { canCancelWheel, layer, layersOfTabs, mayCancel, noteWheelListeners };
