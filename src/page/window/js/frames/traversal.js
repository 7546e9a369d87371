'use strict';

// Going back and forward in a tab: https://html.spec.whatwg.org/#traverse-the-history-by-a-delta.
//
// Each frame has its own entries. Once an iframe has added one, the top frame also keeps a *joint history*, which says
// whose entry each step added. A move through that is a move through the own entries of the frames whose steps it passes.

const { noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { MAX_ENTRIES } = require('../session_history.js');
const { frameWithId } = require('./tree.js');

/** @import { Frame } from 'native:iframes' */

/**
 * @typedef {object} Step
 * @property {number} mover The id of the frame that added an entry.
 * @property {number[]} ancestors
 * @property {boolean} isNewDocument Whether it is known to have left a document.
 */

/** @typedef {{ steps: Step[], taken: number }} JointHistory */

function refuse() {
  warn(noteUnsupported('renderloop does not support going back or forward in the history of iframes that are gone'));
  return true;
}

/**
 * A frame has added an entry of its own.
 * @type {(frame: Frame, isNewDocument: boolean) => void}
 */
function noteEntryOf(frame, isNewDocument) {
  addStep(frame.top, { mover: frame.id, ancestors: frame.ancestors().map(({ id }) => id), isNewDocument });
}

/** @type {(top: Frame) => JointHistory} */
function stepsOfTopAlone({ id, history }) {
  const steps = history.entries.slice(1).map(() => ({ mover: id, ancestors: [], isNewDocument: false }));
  return { steps, taken: steps.length };
}

/** @type {(top: Frame, step: Step) => void} */
function addStep(top, step) {
  if (top.remote) return top.remote.tell('TabRequest', { step });
  top.history.dropLaterEntries();
  if (top.lostSteps > 0) top.lostSteps += Number(step.mover !== top.id);
  else if (step.mover !== top.id) top.jointHistory ??= stepsOfTopAlone(top);
  const joint = top.jointHistory;
  if (joint !== undefined) {
    joint.steps = [...joint.steps.slice(0, joint.taken), step].slice(1 - MAX_ENTRIES);
    joint.taken = joint.steps.length;
  }
  top.publish();
}

/**
 * Whether the document that a frame had at `position` held an iframe that added entries, and is no more. Chromium would
 * bring that back where it was.
 * @type {(id: number, steps: Step[], position: number) => boolean}
 */
function hadFrameThatIsGone(id, steps, position) {
  return [steps.slice(0, position).reverse(), steps.slice(position)].some((side) => {
    const end = side.findIndex(({ mover, isNewDocument }) => mover === id && isNewDocument);
    const inDocument = end < 0 ? side : side.slice(0, end);
    return inDocument.some(({ mover, ancestors }) => ancestors.includes(id) && !frameWithId(mover));
  });
}

/**
 * Returns false if the history ends before that. A frame whose sandbox keeps it from the top is the `limit`: no frame
 * outside it may move.
 * @type {(top: Frame, distance: number, limit?: number) => boolean}
 */
function traverse(top, distance, limit = top.id) {
  if (top.remote) return (top.remote.tell('TabRequest', { distance, limit }), true);
  if (top.lostSteps > 0) return refuse();
  const joint = top.jointHistory;
  if (joint === undefined) return limit !== top.id || top.navigation.moveBy(top, distance);
  const goal = joint.taken + distance;
  if (goal < 0 || goal > joint.steps.length) return false;
  const passed = joint.steps.slice(Math.min(goal, joint.taken), Math.max(goal, joint.taken));
  if (!passed.every(({ mover, ancestors }) => mover === limit || ancestors.includes(limit))) return true;
  const movers = new Set(passed.map(({ mover }) => mover));
  if ([...movers].some((id) => !frameWithId(id) || hadFrameThatIsGone(id, joint.steps, goal))) return refuse();
  joint.taken = goal;
  for (const id of movers) {
    const frame = frameWithId(id);
    if (frame) moveOwn(frame, Math.sign(distance) * passed.filter(({ mover }) => mover === id).length);
  }
  return true;
}

/** @type {(frame: Frame, distance: number) => void} */
function moveOwn(frame, distance) {
  if (frame.remote) frame.remote.tell('TabRequest', { ownDistance: distance });
  else if (!frame.navigation.moveBy(frame, distance)) refuse();
}

module.exports = { addStep, moveOwn, noteEntryOf, traverse };
