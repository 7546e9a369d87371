'use strict';

// What `Blob` and fetch's classes need of a page.

const { readBlob, resolve } = require('native:net');

const BUTTONS = ['button', 'image', 'reset', 'submit'];

/**
 * The values that a form's control submits.
 * @param {any} control
 * @param {unknown} submitter
 * @returns {string[]}
 */
function valuesOf(control, submitter) {
  const { type, localName } = control;
  if (!control.name || control.matches(':disabled') || localName === 'fieldset' || localName === 'output') return [];
  if (BUTTONS.includes(type) && control !== submitter) return [];
  if ((type === 'checkbox' || type === 'radio') && !control.checked) return [];
  if (localName !== 'select') return [control.value];
  return [...control.options].filter((option) => option.selected && !option.disabled).map((option) => option.value);
}

/** @type {typeof import('host:fetch')} */
const service = {
  readBlob,
  resolveUrl: resolve,
  /** @param {any} form */
  fillFromForm(formData, append, form, submitter) {
    if (form?.localName !== 'form') {
      throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
    }
    for (const control of form.elements) for (const value of valuesOf(control, submitter)) append(control.name, value);
    require('../../dom/js/submission.js').announceEntries(form, formData);
  },
};

module.exports = service;
