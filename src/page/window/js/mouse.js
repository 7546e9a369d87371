'use strict';

// The events of a real mouse, in Chromium's order. With no layout, the mouse is over an element, not at a point.

const { childAt, isConnected, parentOf, tagOf } = require('native:dom');
const { requestCommit } = require('native:page');
const { fire } = require('../../../web/js/dispatch.js');
const { listenersOf } = require('../../../web/js/listeners.js');
const { ancestry } = require('../../dom/js/compare.js');
const controls = require('../../dom/js/controls.js');
const { isFocusable, moveFocus } = require('../../dom/js/focus.js');
const { pageDocument } = require('../../dom/js/page_document.js');
const { scroll } = require('../../dom/js/scrolling.js');
const { nearest } = require('../../dom/js/selectors.js');
const { MouseEvent, PointerEvent, WheelEvent } = require('../../dom/js/ui_events.js');
const { inNextFrame } = require('../../dom/js/rendering.js');
const { page } = require('../../dom/js/state.js');
const { canCancelWheel } = require('./compositor.js');

/** @import { Node } from 'native:dom' */

const ORDINARY = { bubbles: true, cancelable: true, composed: true, view: globalThis };
const POINTER = { pointerId: 1, pointerType: 'mouse', isPrimary: true };
const SCROLLER = '[style*=overflow i]:is([style*=auto i], [style*=scroll i])';

/** @type {(target: Node, phase: string, init?: object) => boolean} */
const firePointer = (target, phase, init) =>
  fire(target, new PointerEvent(`pointer${phase}`, { ...ORDINARY, ...POINTER, button: -1, ...init }));

/** @type {(target: Node, phase: string, init?: object) => boolean} */
const fireMouse = (target, phase, init) => fire(target, new MouseEvent(`mouse${phase}`, { ...ORDINARY, ...init }));

/** What the mouse is over. If a listener has removed that, it is over the nearest ancestor that is left. */
function underMouse() {
  const document = pageDocument();
  return page.hovered.find(isConnected) ?? childAt(document, 0, true) ?? document;
}

/**
 * Chromium skips enter and leave events that no node listens for, even if the window would capture them.
 * @type {(chain: Node[], type: string) => boolean}
 */
function isCaptured(chain, type) {
  return chain.some((node) => listenersOf(node, type).some((listener) => listener.capture));
}

/** @type {(device: 'pointer' | 'mouse', from: Node[], to: Node[], originRemains: boolean) => void} */
function crossBoundaries(device, from, to, originRemains) {
  const send = device === 'pointer' ? firePointer : fireMouse;
  /** @type {(phase: string, chain: Node[], other: Node[]) => void} */
  function sendToEach(phase, chain, other) {
    const [shared, captured] = [new Set(other), isCaptured(chain, device + phase)];
    const crossed = chain.filter((node) => !shared.has(node));
    for (const node of phase === 'enter' ? crossed.reverse() : crossed) {
      if (!captured && listenersOf(node, device + phase).length === 0) continue;
      send(node, phase, { bubbles: false, cancelable: false, composed: false, relatedTarget: other[0] });
    }
  }
  if (from.length > 0 && originRemains) send(from[0], 'out', { relatedTarget: to[0] });
  sendToEach('leave', from, to);
  send(to[0], 'over', { relatedTarget: from[0] });
  sendToEach('enter', to, from);
}

/** @param {Node} element */
function enter(element) {
  const [old, chain] = [page.hovered, ancestry(element)];
  if (old[0] === element) return;
  const from = old.filter(isConnected);
  page.hovered = chain;
  requestCommit();
  for (const device of /** @type {const} */ (['pointer', 'mouse']))
    crossBoundaries(device, from, chain, from[0] === old[0]);
}

/** @param {Node} element */
function moveTo(element) {
  enter(element);
  firePointer(underMouse(), 'move');
  fireMouse(underMouse(), 'move');
}

/**
 * A disabled control gets no mouse button events, and neither does its content.
 * @param {Node} node
 */
function isInDisabledControl(node) {
  const control = tagOf(node).name === '' ? null : nearest(node, 'button, input, select, textarea');
  return control !== null && controls.isDisabled(control);
}

/** @param {Node} target */
function focusByMouse(target) {
  const element = ancestry(target).find((node) => parentOf(node) !== null && isFocusable(node)) ?? null;
  if (element !== null && controls.isTextField(element)) {
    const { length } = controls.shownText(element);
    require('./editing.js').select(element, [length, length], element !== page.focused);
  }
  page.focusStart = target;
  if (element === null || element !== page.focused) page.usedMouseLast = true;
  moveFocus(element);
}

/** Presses and releases the main button. */
function click() {
  const pressed = underMouse();
  page.pressed = ancestry(pressed);
  // Canceling `pointerdown` suppresses the mouse events of this press, but not its click.
  const withMouse = firePointer(pressed, 'down', { button: 0, buttons: 1, pressure: 0.5 });
  const mouseDown = () =>
    isInDisabledControl(underMouse()) || fireMouse(underMouse(), 'down', { buttons: 1, detail: 1 });
  if (withMouse && mouseDown()) focusByMouse(underMouse());

  const released = underMouse();
  page.pressed = [];
  enter(released);
  firePointer(released, 'up', { button: 0 });
  if (isInDisabledControl(released)) return;
  if (withMouse) fireMouse(underMouse(), 'up', { detail: 1 });
  if (!isConnected(pressed)) return;
  fire(pressed, new PointerEvent('click', { ...ORDINARY, ...POINTER, isPrimary: false, detail: 1 }));
  if (tagOf(pressed).html === 'option') require('./editing.js').pickOption(pressed);
}

/** @type {(target?: Node) => object} What the wheel scrolls there. */
const scroller = (target = underMouse()) => nearest(target, SCROLLER) ?? globalThis;

/**
 * Fires one `wheel` event for one or more turns. Scrolling waits only for a listener that could cancel it, and then
 * shows a frame later.
 * @type {(turns: number[], hasScrolled: boolean) => void}
 */
function turnWheel(turns, hasScrolled) {
  const target = underMouse();
  const cancelable = !hasScrolled && [...ancestry(target), globalThis].some(canCancelWheel);
  const deltaY = turns.reduce((sum, pixels) => sum + pixels);
  const move = () => turns.forEach((top) => scroll(scroller(target), [{ top }], true));
  if (!cancelable) move();
  if (fire(target, new WheelEvent('wheel', { ...ORDINARY, cancelable, deltaY })) && cancelable)
    inNextFrame('commit', move);
}

module.exports = { click, moveTo, scroller, turnWheel };
