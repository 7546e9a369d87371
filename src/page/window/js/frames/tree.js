'use strict';

// Which frames there are. Each tab or pop-up is the top of a tree of them.

const { noteUnsupported } = require('native:engine');
const { fail } = require('native:page');
const { renderer } = require('native:sites');

/** @import { Frame } from 'native:iframes' */

/** Chromium's limit for one page. */
const MAX_FRAMES = 1000;
/** A pop-up with no opener is a page of its own. */
const MAX_TABS = 2000;

/** @type {Map<number, Frame>} */
const framesById = new Map();
let lastId = renderer?.firstId ?? 0;

/** @type {Frame[]} The tabs and pop-ups that are open, oldest first. */
const tops = [];

/** @type {(id: number) => Frame['group']} */
const groupWithId = (id) => tops.find(({ group }) => group.id === id)?.group ?? { id, frameCount: 0 };

/**
 * Fails the run if there is none.
 * @param {Frame} frame
 */
function hasRoomFor({ group, parent }) {
  if (group.frameCount < MAX_FRAMES && (parent !== null || tops.length <= MAX_TABS)) return true;
  fail(noteUnsupported(`A page may have at most ${MAX_FRAMES} iframes and pop-ups, so one was not made.`));
  return false;
}

/**
 * A frame that this renderer is only now hearing of has no window yet.
 * @param {Frame | null} parent
 */
function relist(parent) {
  if (parent?.window && !parent.remote) parent.window.listChildren();
}

/** @param {Frame} frame */
function add(frame) {
  framesById.set(frame.id, frame);
  (frame.parent?.children ?? tops).push(frame);
  relist(frame.parent);
  if (!frame.isPage) frame.group.frameCount++;
}

/** @param {Frame} frame */
function remove(frame) {
  const siblings = frame.parent?.children ?? tops;
  siblings.splice(siblings.indexOf(frame), 1);
  relist(frame.parent);
  framesById.delete(frame.id);
  if (!frame.isPage) frame.group.frameCount--;
}

/** @returns {Frame[]} Those of all tabs, in tree order. */
function everyFrame() {
  return tops.flatMap((top) => top.subtree());
}

/** @returns {Frame[]} */
function localFrames() {
  return everyFrame().filter(({ remote }) => !remote);
}

/** @type {(id: number | null) => Frame | undefined} */
const frameWithId = (id) => (id === null ? undefined : framesById.get(id));

module.exports = { add, everyFrame, frameWithId, groupWithId, hasRoomFor, localFrames, newId: () => ++lastId, remove };
