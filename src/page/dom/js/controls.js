'use strict';

// The state of form controls. Until a script or the user changes it, it is read from their attributes.

const { getAttribute, isConnected, peekState, stateOf, tagOf, textOf } = require('native:dom');
const { listenersOf } = require('../../../web/js/listeners.js');
const { markDirty } = require('./rendering.js');
const { ancestry } = require('./compare.js');
const { changeAttribute, listeners } = require('./mutation.js');
const { NUMBER, NUMERIC_TYPES } = require('./numeric_inputs.js');
const { hasAttribute } = require('./reflect.js');
const { nearest } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/** The types whose text the user edits. */
const TEXT_TYPES = ['text', 'search', 'url', 'tel', 'email', 'password', 'number', 'textarea'];

/** The types whose value is just their `value` attribute. */
const FIXED_TYPES = ['hidden', 'submit', 'image', 'reset', 'button', 'checkbox', 'radio'];

const OTHER_TYPES = ['date', 'month', 'week', 'time', 'datetime-local', 'range', 'color', 'file'];
const INPUT_TYPES = new Set([...TEXT_TYPES.slice(0, -1), ...FIXED_TYPES, ...OTHER_TYPES]);

const radios = () => require('./radio_groups.js');

/**
 * A control's `type` property, or the name of any other element.
 * @param {Node} element
 */
function typeOf(element) {
  const { html } = tagOf(element);
  const type = getAttribute(element, 'type')?.toLowerCase() ?? '';
  if (html === 'input') return INPUT_TYPES.has(type) ? type : 'text';
  if (html === 'button') return type === 'button' || type === 'reset' ? type : 'submit';
  if (html === 'select') return hasAttribute(element, 'multiple') ? 'select-multiple' : 'select-one';
  return html;
}

/** @param {Node} element */
const isTextField = (element) => TEXT_TYPES.includes(typeOf(element));

/** @param {Node} element */
const isCheckable = (element) => ['checkbox', 'radio'].includes(typeOf(element));

/** @param {Node} element */
const isSubmitButton = (element) => ['submit', 'image'].includes(typeOf(element));

/** @param {Node} element */
const isEditable = (element) => isTextField(element) && !hasAttribute(element, 'readonly') && !isDisabled(element);

/** @param {Node} element */
const canBeDisabled = (element) =>
  ['button', 'fieldset', 'input', 'optgroup', 'option', 'select', 'textarea'].includes(tagOf(element).html);

/** @param {Node} element */
function isDisabled(element) {
  const inDisabledGroup = 'optgroup[disabled] > *, fieldset[disabled] > :not(legend:first-of-type)';
  return canBeDisabled(element) && (hasAttribute(element, 'disabled') || nearest(element, inDisabledGroup) !== null);
}

/**
 * https://html.spec.whatwg.org/#value-sanitization-algorithm
 * @type {(field: Node, text: string) => string}
 */
function sanitize(field, text) {
  switch (typeOf(field)) {
    case 'textarea':
      return text.replace(/\r\n?/g, '\n');
    case 'number':
    case 'date':
    case 'month':
    case 'week':
    case 'time':
      return Number.isNaN(toNumber(field, text)) ? '' : text;
    case 'datetime-local':
      return Number.isNaN(toNumber(field, text)) ? '' : shortest(text.replace(' ', 'T'));
    case 'color':
      return /^#[\da-f]{6}$/i.test(text) ? text.toLowerCase() : '#000000';
    case 'range':
      return `${clampToRange(field, NUMBER.test(text) ? Number(text) : undefined)}`;
    case 'email':
    case 'url':
      return text.replace(/[\r\n]/g, '').trim();
    default:
      return text.replace(/[\r\n]/g, '');
  }
}

/**
 * A date and time, without the zeros that end its seconds.
 * @param {string} text
 */
const shortest = (text) =>
  text
    .replace(/(\.\d*?)0*$/, '$1')
    .replace(/\.$/, '')
    .replace(/(?<=:\d\d):00$/, '');

/**
 * The number that a text stands for in an input of this type, or NaN.
 * @type {(input: Node, text: string | null) => number}
 */
const toNumber = (input, text) => NUMERIC_TYPES[typeOf(input)]?.parse(text ?? '') ?? NaN;

/** @type {(element: Node, name: string) => number | undefined} */
function numberIn(element, name) {
  const text = getAttribute(element, name) ?? '';
  return NUMBER.test(text) ? Number(text) : undefined;
}

/** @type {(slider: Node, wanted: number | undefined) => number} */
function clampToRange(slider, wanted) {
  const [min, max, step] = [
    numberIn(slider, 'min') ?? 0,
    numberIn(slider, 'max') ?? 100,
    numberIn(slider, 'step') || 1,
  ];
  const value = Math.max(min, Math.min(wanted ?? (min + max) / 2, max));
  if (getAttribute(slider, 'step') === 'any') return value;
  const stepped = min + Math.round((value - min) / step) * step;
  return Number((stepped > max && stepped > min ? stepped - step : stepped).toPrecision(15));
}

/**
 * What a field shows, which may not be a valid value yet.
 * @type {(field: Node) => string}
 */
function shownText(field) {
  return (
    peekState(field)?.value ??
    sanitize(field, tagOf(field).html === 'textarea' ? textOf(field) : (getAttribute(field, 'value') ?? ''))
  );
}

/**
 * The value of an input, a textarea or a button.
 * @type {(control: Node) => string}
 */
function valueOf(control) {
  if (!FIXED_TYPES.includes(typeOf(control))) return sanitize(control, shownText(control));
  return getAttribute(control, 'value') ?? (isCheckable(control) ? 'on' : '');
}

/**
 * A script's change, which by itself is no cause for a `change` event.
 * @type {(control: Node, text: string) => void}
 */
function setValue(control, text) {
  if (FIXED_TYPES.includes(typeOf(control))) return changeAttribute(control, 'value', text);
  const [state, old, value] = [stateOf(control), shownText(control), sanitize(control, text)];
  const selected = selectionOf(control).join();
  state.value = value;
  if (value === old) return;
  state.selection = [value.length, value.length];
  if (selected !== `${value.length},${value.length}`) caretMoved(control);
  if (value === state.valueBeforeEdit) state.valueBeforeEdit = undefined;
  changed(control);
}

/** @type {(field: Node) => [number, number]} */
function selectionOf(field) {
  const [start, end] = peekState(field)?.selection ?? [0, 0];
  const { length } = shownText(field);
  return [Math.min(start, end, length), Math.min(end, length)];
}

/**
 * A task for every key and every new value would bury the page's own in a trace, so there is one only for a listener.
 * @param {Node} field
 */
function caretMoved(field) {
  const isHeard = [...ancestry(field), globalThis].some((target) => listenersOf(target, 'selectionchange').length > 0);
  if (isHeard && isTextField(field)) require('./selection.js').announceSelection(field);
}

/** @param {Node} control */
function changed(control) {
  if (isConnected(control)) markDirty();
}

/** @type {(input: Node) => boolean} */
const isChecked = (input) => peekState(input)?.checked ?? hasAttribute(input, 'checked');

/**
 * With `undefined`, the attribute decides again.
 * @type {(input: Node, checked: boolean | undefined) => void}
 */
function storeChecked(input, checked) {
  stateOf(input).checked = checked;
  listeners.searches?.attributeChanged(input, 'checked');
}

/** @type {(input: Node, checked: boolean) => void} */
function setChecked(input, checked) {
  storeChecked(input, checked);
  settleRadioGroup(input);
  changed(input);
}

/**
 * A checked radio button unchecks the rest of its group.
 * @param {Node} input
 */
function settleRadioGroup(input) {
  if (!isChecked(input) || typeOf(input) !== 'radio') return;
  for (const other of radios().inGroupOf(input, 'checked')) if (other !== input) storeChecked(other, false);
}

/** @param {Node} element */
function matchesChecked(element) {
  return tagOf(element).html === 'option'
    ? require('./select.js').isSelected(element)
    : isCheckable(element) && isChecked(element);
}

/** @param {Node} element */
function isIndeterminate(element) {
  const type = typeOf(element);
  if (type === 'progress') return !hasAttribute(element, 'value');
  return type === 'radio'
    ? !radios().oneInGroupOf(element, 'checked')
    : type === 'checkbox' && !!peekState(element)?.indeterminate;
}

module.exports = {
  canBeDisabled,
  caretMoved,
  changed,
  isCheckable,
  isChecked,
  isDisabled,
  isEditable,
  isIndeterminate,
  isSubmitButton,
  isTextField,
  matchesChecked,
  numberIn,
  selectionOf,
  setChecked,
  setValue,
  settleRadioGroup,
  shownText,
  storeChecked,
  toNumber,
  typeOf,
  valueOf,
};
