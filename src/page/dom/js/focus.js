'use strict';

// Which element has the focus, and the events of a change, in Chromium's order.

const { observeFrames } = require('native:page');
const { documentOf, getAttribute, isConnected, peekState } = require('native:dom');
const { fire } = require('../../../web/js/dispatch.js');
const { markDirty } = require('./rendering.js');
const { page } = require('./state.js');
const controls = require('./controls.js');
const { fireSimple } = require('./event_tree.js');
const { atHome } = require('./home.js');
const { toInteger } = require('./reflect.js');
const { matches, nearest, select } = require('./selectors.js');
const { FocusEvent } = require('./ui_events.js');

/** @import { Node } from 'native:dom' */

const NATURALLY_FOCUSABLE = `a[href], area[href], button, iframe, input:not([type=hidden i]), select, textarea,
  details > summary:first-of-type, [contenteditable]:not([contenteditable=false i])`;

/** What can be told of "not rendered" without style sheets. */
const OUT_OF_REACH = `[hidden], [inert], dialog:not([open]), details:not([open]) > :not(summary),
  [style*="display:none" i], [style*="display: none" i]`;

/** @type {Node | null} One that was itself given the focus, and so is to hear when it loses that. */
let focusedIframe = null;

/** @type {(element: Node | null) => any} */
const frameOf = (element) => page.frameWindow && element && peekState(element)?.frame;

/** @param {Node} element */
function tabIndexOf(element) {
  return toInteger(getAttribute(element, 'tabindex'), matches(element, NATURALLY_FOCUSABLE) ? 0 : -1);
}

/** @param {Node} element */
function isFocusable(element) {
  if (!isConnected(element) || documentOf(element) !== page.document) return false;
  return (
    matches(element, `${NATURALLY_FOCUSABLE}, [tabindex]`) &&
    !controls.isDisabled(element) &&
    !nearest(element, OUT_OF_REACH)
  );
}

/**
 * Tab stops at one button of a radio group: the checked one, or else the first.
 * @type {(element: Node, passed: Set<Node>) => boolean} `passed` gathers the buttons whose group has had its stop.
 */
function isTabStop(element, passed) {
  if (passed.has(element) || !isFocusable(element) || tabIndexOf(element) < 0) return false;
  if (controls.typeOf(element) !== 'radio') return true;
  const { inGroupOf, oneInGroupOf } = require('./radio_groups.js');
  if ((oneInGroupOf(element, 'checked') ?? element) !== element) return false;
  for (const radio of inGroupOf(element, 'any')) passed.add(radio);
  return true;
}

/**
 * The elements that Tab visits, in its order, with `start` in the place that it would have.
 * @type {(root: Node, start?: Node | null) => Node[]}
 */
function tabOrder(root, start) {
  const rank = (/** @type {Node} */ element) =>
    tabIndexOf(element) > 0 ? tabIndexOf(element) : Number.MAX_SAFE_INTEGER;
  const passed = new Set();
  return select(root, '*')
    .filter((element) => isTabStop(element, passed) || element === start)
    .sort((a, b) => rank(a) - rank(b));
}

/**
 * Fires `change` if the user's edits have left a field different.
 * @param {Node} field
 */
function commitEdits(field) {
  const state = peekState(field);
  const before = state?.valueBeforeEdit;
  if (state === undefined || before === undefined) return;
  state.valueBeforeEdit = undefined;
  if (before === controls.valueOf(field)) return;
  state.wasUsed = true;
  fireSimple(field, 'change', { bubbles: true });
}

/** @type {(target: Node, type: string, relatedTarget: Node | null) => void} */
function fireFocusEvent(target, type, relatedTarget) {
  const bubbles = type === 'focusin' || type === 'focusout';
  fire(target, new FocusEvent(type, { bubbles, composed: true, view: globalThis, relatedTarget }));
}

/**
 * A listener that moves the focus itself has the last word.
 * @param {Node | null} element
 */
function moveFocus(element) {
  if (element !== null || frameOf(page.focused)) page.frameWindow?.takeFocus();
  const old = page.focused;
  if (old === element) return;
  markDirty();
  page.focused = focusedIframe = null;
  if (old !== null) {
    commitEdits(old);
    for (const type of ['blur', 'focusout']) fireFocusEvent(old, type, page.focused === null ? element : null);
  }
  if (page.focused !== null || element === null || !isFocusable(element)) return;
  page.focused = element;
  fireFocusEvent(element, 'focus', old);
  if (page.focused === element) fireFocusEvent(element, 'focusin', old);
}

/** @param {Node} element */
function focus(element) {
  if (!isFocusable(element)) return;
  const frame = frameOf(element);
  if (!frame) return moveFocus(element);
  frame.focus.focusFrame(frame);
  if (page.focused !== element || focusedIframe === element) return;
  focusedIframe = element;
  for (const type of ['focus', 'focusin']) fireFocusEvent(element, type, null);
}

/**
 * The focus has gone into this iframe, or with none, out of the one that it was in.
 * @param {Node | null} iframe
 */
function setActiveElement(iframe) {
  page.focused = iframe ?? (page.focused === focusedIframe ? focusedIframe : null);
}

/** @param {Node} element */
function blur(element) {
  if (page.focused === element) moveFocus(null);
}

/** An element that has been disabled or hidden keeps the focus until the end of the next frame. */
function dropLostFocus() {
  if (page.focused === null || isFocusable(page.focused)) return;
  observeFrames();
  moveFocus(null);
}

module.exports = {
  blur: atHome('./focus.js', blur),
  commitEdits,
  dropLostFocus,
  focus: atHome('./focus.js', focus),
  isFocusable,
  moveFocus,
  setActiveElement,
  tabIndexOf,
  tabOrder,
};
