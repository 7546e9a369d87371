'use strict';

// The members of form controls.

const { peekState, stateOf, textOf } = require('native:dom');
const { inNextFrame } = require('./rendering.js');
const { NodeList, anyChange, cachedItems, liveList } = require('./collections.js');
const controls = require('./controls.js');
const { domError, unsupported } = require('../../../web/js/webidl.js');
const { fireSimple } = require('./event_tree.js');
const { LISTED, formOf } = require('./form_owner.js');
const { changeAttribute } = require('./mutation.js');
const { setText } = require('./node.js');

/** @import { Node } from 'native:dom' */

const labels = () => require('./labels.js');
const validity = () => require('./validity.js');

const Control = {
  get type() {
    return controls.typeOf(this);
  },
  get form() {
    return formOf(this);
  },
  get labels() {
    if (controls.typeOf(this) === 'hidden') return null;
    return (stateOf(this).labels ??= liveList(
      NodeList,
      cachedItems(() => labels().labelsOf(this), anyChange),
    ));
  },
  get willValidate() {
    return validity().willValidate(this);
  },
  get validity() {
    return (stateOf(this).validity ??= validity().validityState(this));
  },
  get validationMessage() {
    return validity().messageOf(this);
  },
  checkValidity() {
    return validity().checkAll([this], false);
  },
  reportValidity() {
    return validity().checkAll([this], true);
  },
  /** @param {string} message */
  setCustomValidity(message) {
    stateOf(this).customError = `${message}`;
  },
};

const Button = {
  get type() {
    return controls.typeOf(this);
  },
  set type(type) {
    changeAttribute(this, 'type', `${type}`);
  },
};

/** @param {Node} field */
const hasSelection = (field) => controls.isTextField(field) && !['email', 'number'].includes(controls.typeOf(field));

/** @param {Node} field */
function requireSelection(field) {
  if (hasSelection(field)) return;
  throw domError('InvalidStateError', `An input of type '${controls.typeOf(field)}' does not support selection.`);
}

/** @type {(field: Node, start: number, end: number) => void} */
function moveSelection(field, start, end) {
  const before = controls.selectionOf(field).join();
  stateOf(field).selection = [start >>> 0, end >>> 0];
  if (controls.selectionOf(field).join() === before) return;
  require('./selection.js').announceSelection(field);
  inNextFrame('events', () => fireSimple(field, 'select', { bubbles: true }));
}

/** @type {(field: Node, start: number, end: number) => void} */
function setSelection(field, start, end) {
  requireSelection(field);
  moveSelection(field, start, end);
}

/** @type {(field: Node, text: string, start: number, end: number, mode: string) => void} */
function replaceRange(field, text, start, end, mode) {
  requireSelection(field);
  if (start > end) throw domError('IndexSizeError', `The start, ${start}, is past the end, ${end}.`);
  const [old, [from, to]] = [controls.shownText(field), controls.selectionOf(field)];
  [start, end] = [Math.min(start, old.length), Math.min(end, old.length)];
  const newEnd = start + text.length;
  /** @type {(place: number, ifInside: number) => number} */
  const moved = (place, ifInside) => (place > end ? place + newEnd - end : place > start ? ifInside : place);
  const chosen = { select: [start, newEnd], start: [start, start], end: [newEnd, newEnd] }[mode];
  const [newFrom, newTo] = chosen ?? [moved(from, start), moved(to, newEnd)];
  controls.setValue(field, old.slice(0, start) + text + old.slice(end));
  stateOf(field).selection = [from, to];
  moveSelection(field, newFrom, newTo);
}

const TextField = {
  get value() {
    return controls.valueOf(this);
  },
  set value(value) {
    controls.setValue(this, value === null ? '' : `${value}`);
  },
  get selectionStart() {
    return hasSelection(this) ? controls.selectionOf(this)[0] : null;
  },
  set selectionStart(start) {
    setSelection(this, start ?? 0, Math.max(start ?? 0, controls.selectionOf(this)[1]));
  },
  get selectionEnd() {
    return hasSelection(this) ? controls.selectionOf(this)[1] : null;
  },
  set selectionEnd(end) {
    setSelection(this, controls.selectionOf(this)[0], end ?? 0);
  },
  /**
   * @param {number} start
   * @param {number} end
   */
  setSelectionRange(start, end) {
    setSelection(this, start, end);
  },
  /** @type {(this: Node, text: string, start?: number, end?: number, mode?: string) => void} */
  setRangeText(text, start = undefined, end = undefined, mode = 'preserve') {
    const [from, to] = controls.selectionOf(this);
    replaceRange(this, `${text}`, (start ?? from) >>> 0, (end ?? to) >>> 0, `${mode}`);
  },
  select() {
    moveSelection(this, 0, controls.shownText(this).length);
    require('./focus.js').focus(this);
  },
};

const Input = Object.defineProperties(
  {
    get checked() {
      return controls.isChecked(this);
    },
    set checked(checked) {
      controls.setChecked(this, !!checked);
    },
    get indeterminate() {
      return !!peekState(this)?.indeterminate;
    },
    set indeterminate(value) {
      stateOf(this).indeterminate = !!value;
    },
    get valueAsNumber() {
      return controls.toNumber(this, controls.valueOf(this));
    },
    set valueAsNumber(number) {
      const type = controls.typeOf(this);
      if (type !== 'number' && type !== 'range')
        throw unsupported(`setting valueAsNumber on an input of type '${type}'`);
      controls.setValue(this, `${+number}`);
    },
  },
  Object.getOwnPropertyDescriptors(Button),
);

const TextArea = {
  get defaultValue() {
    return textOf(this);
  },
  set defaultValue(text) {
    setText(this, `${text}`);
  },
  get textLength() {
    return controls.valueOf(this).length;
  },
};

const Output = {
  get value() {
    return textOf(this);
  },
  set value(text) {
    setText(this, `${text}`);
  },
};

const FieldSet = {
  get elements() {
    return require('./search.js').liveSearch(this, LISTED);
  },
};

const Label = {
  get control() {
    return labels().controlOf(this);
  },
  get form() {
    const control = labels().controlOf(this);
    return control && formOf(control);
  },
};

module.exports = { Button, Control, FieldSet, Input, Label, Output, TextArea, TextField };
