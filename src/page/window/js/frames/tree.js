'use strict';

// Which frames there are. Each tab or pop-up is the top of a tree of them.

const { noteUnsupported } = require('native:engine');
const { fail } = require('native:page');
const { renderer } = require('native:sites');

/** @import { Frame } from 'native:iframes' */

/**
 * Tabs that have opened each other, and can reach each other's frames. It counts its iframes and pop-ups, whichever
 * renderer has them.
 * @typedef {{ id: number, frameCount: number }} Group
 */

/** Chromium's limit for one page. */
const MAX_FRAMES = 1000;
/** A pop-up with no opener is a page of its own. */
const MAX_TABS = 2000;

/** @type {Map<number, Frame>} */
const framesById = new Map();
let lastId = renderer?.firstId ?? 0;

/** @type {Frame[]} The tabs and pop-ups that are open, oldest first. */
const tops = [];

/** @type {(id: number) => Group} */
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

/** @param {Frame} frame */
function add(frame) {
  framesById.set(frame.id, frame);
  (frame.parent?.children ?? tops).push(frame);
  if (!frame.isPage) frame.group.frameCount++;
}

/** @param {Frame} frame */
function remove(frame) {
  const siblings = frame.parent?.children ?? tops;
  siblings.splice(siblings.indexOf(frame), 1);
  framesById.delete(frame.id);
  if (!frame.isPage) frame.group.frameCount--;
}

/** @returns {Frame[]} Those of all tabs, in tree order. */
const everyFrame = () => tops.flatMap((top) => top.subtree());

module.exports = {
  add,
  everyFrame,
  frameWithId: (/** @type {number | null} */ id) => (id === null ? undefined : framesById.get(id)),
  groupWithId,
  hasRoomFor,
  localFrames: () => everyFrame().filter(({ remote }) => !remote),
  newId: () => ++lastId,
  remove,
};
