'use strict';

// The user's actions, as the browser peer sends them.

const { tagOf } = require('native:dom');
const { noteUnsupported } = require('native:engine');
const { fail } = require('native:page');
const { pageDocument } = require('../../dom/js/page_document.js');
const { query } = require('../../dom/js/selectors.js');
const { inNextFrame } = require('../../dom/js/rendering.js');
const { page } = require('../../dom/js/state.js');
const { noteActivation } = require('../../js/user_activation.js');

/**
 * @typedef {{ kind: 'scroll', deltaY: number, beginsGesture: boolean, hasScrolled?: boolean }} Turn
 * @typedef {{ kind: 'click' | 'move', selector: string } | { kind: 'key', key: string } | Turn} Action
 * @typedef {Exclude<Action, Turn> | (Turn & { turns: number[] })} Waiting
 */

/**
 * A mistake in the input is the user's to hear of, not the page's.
 * @type {(kind: string, selector: string) => object | void}
 */
function find(kind, selector) {
  try {
    return query(pageDocument(), selector) ?? fail(`input \`${kind} ${selector}\`: no element matches the selector`);
  } catch (error) {
    fail(`input \`${kind} ${selector}\`: ${/** @type {Error} */ (error).message}`);
  }
}

const refuseInFrame = () => fail(noteUnsupported('renderloop does not support input to an iframe'));

/** @param {Waiting} action */
function dispatch(action) {
  if (action.kind === 'key' && !/^(?:Escape|Shift|Control|Alt|Meta)$/.test(action.key)) noteActivation();
  const isInFrame = page.focused && tagOf(page.focused).html === 'iframe';
  if (action.kind === 'key' && isInFrame) return page.frameWindow?.passKeyOn(action) || refuseInFrame();
  if (action.kind === 'key') return require('./keyboard.js').press(action.key);
  const mouse = require('./mouse.js');
  if (action.kind === 'scroll') return mouse.turnWheel(action.turns, action.hasScrolled === true);
  const element = find(action.kind, action.selector);
  if (!element) return;
  if (tagOf(element).html === 'iframe') return refuseInFrame();
  mouse.moveTo(element);
  if (action.kind !== 'click') return;
  noteActivation();
  mouse.click();
}

/** @type {Waiting[]} */
const waiting = [];

function flush() {
  for (const action of waiting.splice(0)) dispatch(action);
}

/**
 * The first turn of a gesture gets an event of its own. Those that pile up behind it share one.
 * @param {Turn} turn
 */
function addTurn(turn) {
  turn.hasScrolled ??= !require('./compositor.js').mayCancel();
  const last = waiting.at(-1);
  const goesOn = last?.kind === 'scroll' && !last.beginsGesture && !turn.beginsGesture;
  if (goesOn && last.hasScrolled === turn.hasScrolled) last.turns.push(turn.deltaY);
  else waiting.push({ ...turn, turns: [turn.deltaY] });
}

/**
 * Chromium holds moves and wheel turns until the next frame begins, or until a click or key follows them.
 * @param {Action} action
 */
function perform(action) {
  if (action.kind === 'scroll') addTurn(action);
  else waiting.push(action);
  if (action.kind === 'click' || action.kind === 'key' || page.hidden) flush();
  else inNextFrame('input', flush);
}

/** The pixels of each turn that the compositor has carried out, and that scripts have yet to see. */
const waitingScrolls = () => waiting.flatMap((it) => (it.kind === 'scroll' && it.hasScrolled ? it.turns : []));

module.exports = { perform, waitingScrolls };
