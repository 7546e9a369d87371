'use strict';

// Submitting and resetting a form: https://html.spec.whatwg.org/#form-submission-algorithm.

const { isConnected, stateOf, tagOf } = require('native:dom');
const { fire } = require('../../../web/js/dispatch.js');
const controls = require('./controls.js');
const { fireSimple } = require('./event_tree.js');
const { controlsOf } = require('./form_owner.js');
const { homeOf } = require('./home.js');
const { FormDataEvent, SubmitEvent } = require('./other_events.js');
const { hasAttribute } = require('./reflect.js');
const { nearest } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/**
 * Runs `steps`, unless the form is in the middle of the same ones.
 * @type {(form: Node, activity: string, steps: () => void) => void}
 */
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

const maySubmit = (/** @type {Node} */ form) => isConnected(form) && homeOf(form).page.submitsForms;

/** @type {(form: Node, submitter: Node | null) => void} */
function submit(form, submitter) {
  if (!maySubmit(form)) return;
  once(form, 'submitting', () => {
    for (const control of controlsOf(form)) stateOf(control).wasUsed = true;
    const unchecked =
      hasAttribute(form, 'novalidate') || (submitter !== null && hasAttribute(submitter, 'formnovalidate'));
    if (!unchecked && !require('./validity.js').checkAll(controlsOf(form), true)) return;
    if (fire(form, new SubmitEvent('submit', { bubbles: true, cancelable: true, submitter }))) send(form, submitter);
  });
}

/** @type {(form: Node, submitter: Node | null) => void} */
function send(form, submitter) {
  if (!maySubmit(form) || stateOf(form).listing) return;
  // Listing the entries tells the form's listeners.
  const data = new (require('../../../web/js/fetch/form_data.js').FormData)(form, submitter);
  const { navigateWith, settingOf } = homeOf(form).load('./form_request.js');
  if (!isConnected(form)) return;
  if (settingOf(form, submitter, 'method')?.toLowerCase() !== 'dialog')
    return navigateWith(form, submitter, [...data.entries()]);
  const dialog = nearest(form, 'dialog');
  if (dialog) require('./toggle.js').closeDialog(dialog, submitter ? controls.valueOf(submitter) : undefined);
}

/** @type {(form: Node, formData: object) => void} */
function announceEntries(form, formData) {
  once(form, 'listing', () => fire(form, new FormDataEvent('formdata', { bubbles: true, formData })));
}

/** @param {Node} form */
function reset(form) {
  once(form, 'resetting', () => {
    if (!fireSimple(form, 'reset', { bubbles: true, cancelable: true })) return;
    for (const control of controlsOf(form)) {
      if (tagOf(control).html === 'select') require('./select.js').resetSelect(control);
      Object.assign(stateOf(control), { value: undefined, valueBeforeEdit: undefined, wasUsed: false });
      controls.storeChecked(control, undefined);
    }
    controlsOf(form).reverse().forEach(controls.settleRadioGroup);
    controls.changed(form);
  });
}

module.exports = { announceEntries, reset, send, submit };
