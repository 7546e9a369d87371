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
 * @typedef {{ kind: 'click' | 'move', selector: string }
 *   | { kind: 'key', key: string }
 *   | { kind: 'scroll', deltaY: number }} Action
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

/** @param {Action} action */
function dispatch(action) {
  if (action.kind === 'key' && !/^(?:Escape|Shift|Control|Alt|Meta)$/.test(action.key)) noteActivation();
  const isInFrame = page.focused && tagOf(page.focused).html === 'iframe';
  if (action.kind === 'key' && isInFrame) return page.frameWindow?.passKeyOn(action) || refuseInFrame();
  if (action.kind === 'key') return require('./keyboard.js').press(action.key);
  const mouse = require('./mouse.js');
  if (action.kind === 'scroll') return mouse.turnWheel(action.deltaY);
  const element = find(action.kind, action.selector);
  if (!element) return;
  if (tagOf(element).html === 'iframe') return refuseInFrame();
  mouse.moveTo(element);
  if (action.kind !== 'click') return;
  noteActivation();
  mouse.click();
}

/** @type {Action[]} */
const waiting = [];

function flush() {
  for (const action of waiting.splice(0)) dispatch(action);
}

/**
 * Chromium holds moves and wheel turns until the next frame begins, or until a click or key follows them.
 * @param {Action} action
 */
function perform(action) {
  waiting.push(action);
  if (action.kind === 'click' || action.kind === 'key' || page.hidden) flush();
  else inNextFrame('input', flush);
}

module.exports = { perform };
