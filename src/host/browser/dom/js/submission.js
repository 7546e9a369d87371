'use strict';

// Submitting and resetting a form: https://html.spec.whatwg.org/#form-submission-algorithm.

const { getAttribute, isConnected, stateOf, tagOf } = require('native:dom');
const { fire } = require('../../../common/js/dispatch.js');
const controls = require('./controls.js');
const { fireSimple } = require('./event_tree.js');
const { FormDataEvent, SubmitEvent } = require('./other_events.js');
const { hasAttribute, toUrl } = require('./reflect.js');
const { nearest } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/** Runs `steps`, unless the form is in the middle of the same ones. @type {(form: Node, activity: string, steps: () => void) => void} */
function once(form, activity, steps) {
  const state = stateOf(form);
  if (state[activity]) return;
  state[activity] = true;
  try {
    steps();
  } finally {
    state[activity] = false;
  }
}

/** @type {(form: Node, submitter: Node | null) => void} */
function submit(form, submitter) {
  if (!isConnected(form)) return;
  once(form, 'submitting', () => {
    const unchecked = hasAttribute(form, 'novalidate') || (submitter !== null && hasAttribute(submitter, 'formnovalidate'));
    if (!unchecked && !require('./validity.js').checkAll(controls.controlsOf(form), true)) return;
    if (fire(form, new SubmitEvent('submit', { bubbles: true, cancelable: true, submitter }))) send(form, submitter);
  });
}

/** @type {(form: Node, submitter: Node | null) => void} */
function send(form, submitter) {
  if (!isConnected(form)) return;
  new (require('./form_data.js').FormData)(form, submitter);
  if (getAttribute(form, 'method')?.toLowerCase() !== 'dialog') {
    return require('../../page/js/location.js').refuseNavigation(toUrl(getAttribute(form, 'action') ?? ''));
  }
  const dialog = nearest(form, 'dialog');
  if (dialog) require('./special_elements.js').closeDialog(dialog, submitter ? controls.valueOf(submitter) : undefined);
}

/** @param {Node} form */
function reset(form) {
  once(form, 'resetting', () => {
    if (!fireSimple(form, 'reset', { bubbles: true, cancelable: true })) return;
    for (const control of controls.controlsOf(form)) {
      if (tagOf(control).html === 'select') require('./select.js').resetSelect(control);
      Object.assign(stateOf(control), { value: undefined, checked: undefined, valueBeforeEdit: undefined });
    }
    controls.changed(form);
  });
}

/** @type {(control: Node, submitter: Node | null) => string[]} */
function submittedValues(control, submitter) {
  const type = controls.typeOf(control);
  if (type.startsWith('select')) {
    const { optionValue, selectedOf } = require('./select.js');
    return selectedOf(control).filter((option) => !controls.isDisabled(option)).map(optionValue);
  }
  if (['button', 'reset', 'fieldset', 'object', 'output', 'file'].includes(type)) return [];
  const leftOut = controls.isSubmitButton(control) ? control !== submitter : controls.isCheckable(control) && !controls.isChecked(control);
  return leftOut ? [] : [controls.valueOf(control)];
}

/** Gives a new `FormData` a form's values. @type {(formData: object, entries: [string, unknown][], form: Node, submitter: Node | null) => void} */
function fillFromForm(formData, entries, form, submitter) {
  if (tagOf(form).html !== 'form') throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
  for (const control of controls.controlsOf(form)) {
    const name = getAttribute(control, 'name');
    if (!name || controls.isDisabled(control)) continue;
    for (const value of submittedValues(control, submitter)) entries.push([name, value]);
  }
  once(form, 'listing', () => fire(form, new FormDataEvent('formdata', { bubbles: true, formData })));
}

module.exports = { fillFromForm, reset, send, submit };
