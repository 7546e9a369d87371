'use strict';

// The state of form controls. Until a script or the user changes it, it is read from their attributes.

const { elementById, getAttribute, isConnected, peekState, stateOf, tagOf, textOf } = require('native:dom');
const { markDirty } = require('../../page/js/rendering.js');
const { rootOf } = require('./compare.js');
const { changeAttribute } = require('./mutation.js');
const { hasAttribute } = require('./reflect.js');
const { escapeIdentifier, matches, nearest, query, select } = require('./selectors.js');
const { isHtml } = require('./tags.js');

/** @import { Node } from 'native:dom' */

/** The types whose text the user edits. */
const TEXT_TYPES = ['text', 'search', 'url', 'tel', 'email', 'password', 'number', 'textarea'];

/** The types whose value is just their `value` attribute. */
const FIXED_TYPES = ['hidden', 'submit', 'image', 'reset', 'button', 'checkbox', 'radio'];

const OTHER_TYPES = ['date', 'month', 'week', 'time', 'datetime-local', 'range', 'color', 'file'];
const INPUT_TYPES = new Set([...TEXT_TYPES.slice(0, -1), ...FIXED_TYPES, ...OTHER_TYPES]);
const LISTED = 'button, fieldset, input, object, output, select, textarea';
const LABELABLE = 'button, input:not([type=hidden i]), meter, output, progress, select, textarea';
const NUMBER = /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/i;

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

/** @type {(control: Node) => Node | null} */
function formOf(control) {
  if (!matches(control, LISTED)) return null;
  const id = getAttribute(control, 'form');
  if (id === null || !isConnected(control)) return nearest(control, 'form');
  const named = elementById(rootOf(control), id);
  return isHtml(named, 'form') ? named : null;
}

/** @param {Node} form */
function controlsOf(form) {
  return select(hasAttribute(form, 'id') ? rootOf(form) : form, LISTED).filter((control) => formOf(control) === form);
}

/** @type {(label: Node) => Node | null} */
function controlOf(label) {
  const id = getAttribute(label, 'for');
  const control = id === null ? query(label, LABELABLE) : elementById(rootOf(label), id);
  return control && matches(control, LABELABLE) ? control : null;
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
      return NUMBER.test(text) ? text : '';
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
  state.value = value;
  if (value === old) return;
  state.selection = [value.length, value.length];
  if (value === state.valueBeforeEdit) state.valueBeforeEdit = undefined;
  changed(control);
}

/** @type {(field: Node) => [number, number]} */
function selectionOf(field) {
  const [start, end] = peekState(field)?.selection ?? [0, 0];
  const { length } = shownText(field);
  return [Math.min(start, end, length), Math.min(end, length)];
}

/** @param {Node} control */
function changed(control) {
  if (isConnected(control)) markDirty();
}

/** @type {(input: Node) => boolean} */
const isChecked = (input) => peekState(input)?.checked ?? hasAttribute(input, 'checked');

/** @type {(input: Node, checked: boolean) => void} */
function setChecked(input, checked) {
  stateOf(input).checked = checked;
  settleRadioGroup(input);
  changed(input);
}

/** @param {Node} radio */
function radioGroup(radio) {
  const [name, form] = [getAttribute(radio, 'name'), formOf(radio)];
  if (!name || rootOf(radio) === radio) return [radio];
  // Only a form with an id can own controls outside it.
  const scope = form === null || hasAttribute(form, 'id') ? rootOf(radio) : form;
  const named = select(scope, `input[name=${escapeIdentifier(name)}][type=radio i]`);
  return named.filter((other) => formOf(other) === form);
}

/**
 * A checked radio button unchecks the rest of its group.
 * @param {Node} input
 */
function settleRadioGroup(input) {
  if (!isChecked(input) || typeOf(input) !== 'radio') return;
  for (const other of radioGroup(input)) if (other !== input && isChecked(other)) stateOf(other).checked = false;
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
  return type === 'radio'
    ? !radioGroup(element).some(isChecked)
    : type === 'checkbox' && !!peekState(element)?.indeterminate;
}

module.exports = {
  LISTED,
  canBeDisabled,
  changed,
  controlOf,
  controlsOf,
  formOf,
  isCheckable,
  isChecked,
  isDisabled,
  isEditable,
  isIndeterminate,
  isSubmitButton,
  isTextField,
  matchesChecked,
  numberIn,
  radioGroup,
  selectionOf,
  setChecked,
  setValue,
  settleRadioGroup,
  shownText,
  typeOf,
  valueOf,
};
