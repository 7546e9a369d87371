'use strict';

// The user's changes to a text field or a select.

const { noteUnsupported } = require('native:engine');
const { stateOf, tagOf } = require('native:dom');
const { fire } = require('../../../web/js/dispatch.js');
const controls = require('../../dom/js/controls.js');
const { fireSimple } = require('../../dom/js/event_tree.js');
const { nearest } = require('../../dom/js/selectors.js');
const { InputEvent, TextEvent } = require('../../dom/js/ui_events.js');
const { inNextFrame } = require('../../dom/js/rendering.js');

/** @import { Node } from 'native:dom' */

const { isEditable, selectionOf, shownText } = controls;
const NOTICE = { bubbles: true, composed: true };
const REQUEST = { ...NOTICE, cancelable: true };

/** @type {(field: Node, inputType: string, data: string | null) => boolean} */
const mayEdit = (field, inputType, data) => fire(field, new InputEvent('beforeinput', { ...REQUEST, inputType, data }));

/** @type {(field: Node, range: [number, number], text: string, inputType: string) => void} */
function replace(field, [start, end], text, inputType) {
  if (start === end && text === '') return;
  const [state, old] = [stateOf(field), shownText(field)];
  state.valueBeforeEdit ??= controls.valueOf(field);
  state.value = state.typed = old.slice(0, start) + text + old.slice(end);
  state.selection = [start + text.length, start + text.length];
  controls.changed(field);
  controls.caretMoved(field);
  fire(field, new InputEvent('input', { ...NOTICE, inputType, data: inputType === 'insertText' ? text : null }));
}

/** @type {(field: Node, text: string, inputType: string) => void} */
function commitText(field, text, inputType) {
  if (!fire(field, new TextEvent('textInput', { ...REQUEST, view: globalThis, data: text }))) return;
  const [start, end] = selectionOf(field);
  const isNumeric = controls.typeOf(field) === 'number';
  const room =
    ((isNumeric ? undefined : controls.numberIn(field, 'maxlength')) ?? Infinity) -
    shownText(field).length +
    end -
    start;
  if (text.length <= room && (!isNumeric || /^[-+.\de]$/i.test(text))) replace(field, [start, end], text, inputType);
}

/** @type {(element: Node, text: string) => void} */
function insertText(element, text) {
  if (isEditable(element)) {
    if (mayEdit(element, 'insertText', text)) commitText(element, text, 'insertText');
  } else if (nearest(element, '[contenteditable]:not([contenteditable=false i])')) {
    require('native:page').fail(noteUnsupported('input: typing into a contenteditable element is not supported'));
  }
}

/**
 * Returns false if a listener canceled it. A one-line field is asked too, but stays as it is.
 * @param {Node} element
 */
function breakLine(element) {
  if (!isEditable(element)) return true;
  if (!mayEdit(element, 'insertLineBreak', null)) return false;
  if (tagOf(element).html === 'textarea') commitText(element, '\n', 'insertLineBreak');
  return true;
}

/**
 * The offset one character on or back, which keeps a surrogate pair whole.
 * @type {(text: string, offset: number, step: number) => number}
 */
function stepFrom(text, offset, step) {
  const isPair = (text.codePointAt(step > 0 ? offset : offset - 2) ?? 0) > 0xffff;
  return Math.max(0, Math.min(offset + step * (isPair ? 2 : 1), text.length));
}

/** @type {(field: Node, step: number) => void} */
function erase(field, step) {
  const inputType = step < 0 ? 'deleteContentBackward' : 'deleteContentForward';
  if (!isEditable(field) || !mayEdit(field, inputType, null)) return;
  const [start, end] = selectionOf(field);
  const other = start === end ? stepFrom(shownText(field), start, step) : end;
  replace(field, [Math.min(start, other), Math.max(start, other)], '', inputType);
}

/**
 * With `extend`, the selection grows instead.
 * @type {(field: Node, key: string, extend: boolean) => void}
 */
function moveCaret(field, key, extend) {
  const [text, [start, end]] = [shownText(field), selectionOf(field)];
  const collapses = start !== end && !extend;
  /** @type {Record<string, number | undefined>} */
  const destinations = {
    Home: 0,
    End: text.length,
    ArrowLeft: collapses ? start : stepFrom(text, start, -1),
    ArrowRight: collapses ? end : stepFrom(text, end, 1),
  };
  const caret = destinations[key];
  if (caret !== undefined) select(field, extend ? [Math.min(start, caret), Math.max(end, caret)] : [caret, caret]);
}

/**
 * `isNew` is for a field that is just getting the focus.
 * @type {(field: Node, range: [number, number], isNew?: boolean) => void}
 */
function select(field, range, isNew = false) {
  const before = selectionOf(field).join();
  stateOf(field).selection = range;
  const [start, end] = selectionOf(field);
  if (before === `${start},${end}` && !isNew) return;
  controls.caretMoved(field);
  if (start < end) inNextFrame('events', () => fireSimple(field, 'select', { bubbles: true }));
}

/** @type {(field: Node, key: string, shift: boolean) => void} */
function runCommand(field, key, shift) {
  if (key === 'Backspace' || key === 'Delete') erase(field, key === 'Delete' ? 1 : -1);
  else if (key === 'Control+a') select(field, [0, shownText(field).length]);
  else moveCaret(field, key, shift);
}

/** @param {Node} option */
function pickOption(option) {
  const { choose, isSelected } = require('../../dom/js/select.js');
  const list = nearest(option, 'select');
  if (list === null || controls.isDisabled(option) || isSelected(option)) return;
  choose(list, option);
  require('../../dom/js/activation.js').announceChange(list);
}

module.exports = { breakLine, insertText, pickOption, runCommand, select };
