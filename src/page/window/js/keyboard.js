'use strict';

// The events of a real key, and what it does unless they are canceled, in Chromium's order.

const { isConnected, tagOf } = require('native:dom');
const { fire } = require('../../../web/js/dispatch.js');
const { click } = require('../../dom/js/activation.js');
const controls = require('../../dom/js/controls.js');
const { bodyOf } = require('../../dom/js/document.js');
const { commitEdits, focus, isFocusable, moveFocus, tabOrder } = require('../../dom/js/focus.js');
const { controlsOf, formOf } = require('../../dom/js/form_owner.js');
const { pageDocument } = require('../../dom/js/page_document.js');
const { matches } = require('../../dom/js/selectors.js');
const { KeyboardEvent } = require('../../dom/js/ui_events.js');
const editing = require('./editing.js');
const { MODIFIERS, describeKey } = require('./keys.js');
const { page } = require('../../dom/js/state.js');

/** @import { Node } from 'native:dom' */
/** @import { Key } from './keys.js' */

const BUTTON = 'button, summary, input:is([type=button i], [type=submit i], [type=reset i], [type=image i])';

/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

/**
 * Which modifiers are down, by their event field.
 * @type {Record<string, boolean>}
 */
const held = {};

/**
 * Each event goes to whatever has the focus by then.
 * @type {(type: string, key: Key, codes?: object) => boolean}
 */
function fireKey(type, key, codes) {
  const document = pageDocument();
  const init = { bubbles: true, cancelable: true, composed: true, view: globalThis, ...key, ...held, ...codes };
  return fire(page.focused ?? bodyOf(document) ?? document, new KeyboardEvent(type, init));
}

/**
 * Presses and releases a key such as `a` or `Enter`, or a chord such as `Shift+Tab`.
 * @param {string} chord
 */
function press(chord) {
  const keys = chord.split(/(?<=\w)\+(?=.)/).map(describeKey);
  const released = keys.map(keyDown).reverse();
  for (const release of released) release();
}

/**
 * Returns the function that releases the key.
 * @param {Key} key
 */
function keyDown(key) {
  const modifier = MODIFIERS[key.key]?.[1];
  if (modifier) held[modifier] = true;
  const target = page.focused;
  page.usedMouseLast &&= Boolean(held.ctrlKey || held.altKey || held.metaKey);
  const allowed = fireKey('keydown', key);
  if (allowed) runCommand(key.key);
  if (allowed && key.text && !held.ctrlKey && !held.altKey && !held.metaKey) typeCharacter(key, key.text);
  return () => {
    if (modifier) held[modifier] = false;
    if (!fireKey('keyup', key) || !allowed || key.key !== ' ' || target === null || target !== page.focused) return;
    if (matches(target, BUTTON) || controls.isCheckable(target)) click(target, true);
  };
}

/**
 * What a key does on `keydown`.
 * @param {string} key
 */
function runCommand(key) {
  const element = page.focused;
  if (key === 'Tab') return tab(held.shiftKey ? -1 : 1);
  if (key === 'Escape') return require('../../dom/js/toggle.js').dismissTopModal();
  if (element === null) return;
  if (controls.isTextField(element)) editing.runCommand(element, held.ctrlKey ? `Control+${key}` : key, held.shiftKey);
  else if (key === 'Enter' && tagOf(element).html === 'a') click(element, true);
  else if (key in STEPS) stepThrough(element, STEPS[key]);
}

/**
 * What a key does on `keypress`.
 * @type {(key: Key, text: string) => void}
 */
function typeCharacter(key, text) {
  if (key.key === 'Enter' && page.focused !== null && tagOf(page.focused).html === 'a') return;
  const charCode = text.codePointAt(0);
  const element = fireKey('keypress', key, { keyCode: charCode, charCode }) ? page.focused : null;
  if (element === null) return;
  if (key.key !== 'Enter') editing.insertText(element, text);
  else if (matches(element, BUTTON)) click(element, true);
  else if (editing.breakLine(element) && tagOf(element).html === 'input') submitImplicitly(element);
}

/**
 * https://html.spec.whatwg.org/#implicit-submission
 * @param {Node} input
 */
function submitImplicitly(input) {
  commitEdits(input);
  const form = formOf(input);
  if (form === null) return;
  const all = controlsOf(form);
  const button = all.find(controls.isSubmitButton);
  const fields = all.filter((control) => tagOf(control).html === 'input' && controls.isTextField(control));
  if (button) click(button, true);
  else if (fields.length === 1) require('../../dom/js/submission.js').submit(form, null);
}

/**
 * Past the last element the focus leaves the page, and the next Tab starts again.
 * @param {number} step
 */
function tab(step) {
  const start = page.focused ?? (page.focusStart && isConnected(page.focusStart) ? page.focusStart : null);
  const order = tabOrder(pageDocument(), start);
  const next = (start === null ? order.at(Math.min(step, 0)) : order[order.indexOf(start) + step]) ?? null;
  page.focusStart = null;
  if (next !== null && controls.isTextField(next) && tagOf(next).html === 'input')
    editing.select(next, [0, Infinity], true);
  moveFocus(next);
}

/**
 * Arrow keys go through a radio group, or a select's options.
 * @type {(element: Node, step: number) => void}
 */
function stepThrough(element, step) {
  if (controls.typeOf(element) === 'radio') {
    const group = require('../../dom/js/radio_groups.js').radioGroup(element).filter(isFocusable);
    const next = group.at((group.indexOf(element) + step) % group.length);
    if (!next || next === element) return;
    focus(next);
    click(next, true);
  } else if (tagOf(element).html === 'select') {
    const { optionsOf, selectedOf } = require('../../dom/js/select.js');
    const options = optionsOf(element).filter((option) => !controls.isDisabled(option));
    const next = options[options.indexOf(selectedOf(element)[0]) + step];
    if (next) editing.pickOption(next);
  }
}

module.exports = { press };
