'use strict';

// Which of a tab's frames has the focus, and so gets its keys. In each document above that one, the active element is
// the iframe that leads to it.

const { noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { frameWithId } = require('./tree.js');

/** @import { Frame } from 'native:iframes' */

/** @type {WeakMap<Frame, number>} For each top frame. An id does not keep a removed frame alive. */
const focusedIds = new WeakMap();

/** @type {(anyInTab: Frame) => Frame} */
const focusedFrame = ({ top }) => frameWithId(focusedIds.get(top) ?? null) ?? top;

/**
 * Whether the frame has the focus, or one inside it does.
 * @param {Frame} frame
 */
function containsFocus(frame) {
  const focused = focusedFrame(frame);
  return !frame.top.remote && (focused === frame || focused.ancestors().includes(frame));
}

/** @type {(frame: Frame, leadsThere: boolean) => void} */
function markPathTo(frame, leadsThere) {
  for (const { parent, element } of [frame, ...frame.ancestors()]) {
    if (element) parent?.window.setActiveElement(leadsThere ? element : null);
  }
}

/** @param {Frame} frame */
function focusFrame(frame) {
  const old = focusedFrame(frame);
  if (old === frame || !frame.isAttached) return;
  if (frame.remote || frame.ancestors().some(({ remote }) => remote)) {
    return warn(noteUnsupported('renderloop does not support moving the focus into a frame of another site'));
  }
  if (!old.remote) old.window.blurElement();
  // A listener that moves the focus itself has the last word.
  if (focusedFrame(frame) !== old) return;
  focusedIds.set(frame.top, frame.id);
  markPathTo(old, false);
  markPathTo(frame, true);
  if (!old.remote) old.window.announceFocus('blur');
  if (focusedFrame(frame) === frame) frame.window.announceFocus('focus');
}

module.exports = { containsFocus, focusFrame, focusedFrame };
