'use strict';

// https://xhr.spec.whatwg.org/#interface-formdata

const { definePairIteration } = require('../../../common/js/pairs.js');
const { defineInterface } = require('../../../common/js/webidl.js');
const { Blob, File, isBlob } = require('./blob.js');

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Entry */

const BOUNDARY = '----renderloopFormBoundary';
const BUTTONS = ['button', 'image', 'reset', 'submit'];

/**
 * @param {unknown} name
 * @param {unknown} value
 * @param {string} [filename]
 * @returns {Entry}
 */
function toEntry(name, value, filename = undefined) {
  if (!isBlob(value)) return [`${name}`, `${value}`];
  if (value instanceof File && filename === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], filename ?? 'blob', { type: value.type })];
}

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

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  /**
   * @param {any} [form]
   * @param {unknown} [submitter]
   */
  constructor(form = undefined, submitter = undefined) {
    if (form === undefined) return;
    if (form?.localName !== 'form') {
      throw new TypeError("Failed to construct 'FormData': parameter 1 is not of type 'HTMLFormElement'.");
    }
    for (const control of form.elements) {
      for (const value of valuesOf(control, submitter)) this.#entries.push(toEntry(control.name, value));
    }
    require('../../dom/js/submission.js').announceEntries(form, this);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   * @param {string} [filename]
   */
  append(name, value, filename = undefined) {
    this.#entries.push(toEntry(name, value, filename));
  }

  /**
   * @param {string} name
   * @param {unknown} value
   * @param {string} [filename]
   */
  set(name, value, filename = undefined) {
    const first = this.#entries.findIndex(([key]) => key === `${name}`);
    this.delete(name);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, toEntry(name, value, filename));
  }

  /** @param {string} name */
  delete(name) {
    this.#entries = this.#entries.filter(([key]) => key !== `${name}`);
  }

  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    return this.#entries.filter(([key]) => key === `${name}`).map(([, value]) => value);
  }

  /** @param {string} name */
  has(name) {
    return this.getAll(name).length > 0;
  }

  /** @returns {IterableIterator<Entry>} */
  *entries() {
    for (const [name, value] of this.#entries) yield [name, value];
  }
}

/**
 * Encodes the entries as `multipart/form-data`.
 * @param {FormData} form
 */
function toMultipart(form) {
  const quote = (/** @type {string} */ text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [...form.entries()].flatMap(([name, value]) => {
    const file =
      typeof value === 'string'
        ? ''
        : `; filename=${quote(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}`;
    return [`--${BOUNDARY}\r\nContent-Disposition: form-data; name=${quote(name)}${file}\r\n\r\n`, value, '\r\n'];
  });
  return { blob: new Blob([...parts, `--${BOUNDARY}--\r\n`]), type: `multipart/form-data; boundary=${BOUNDARY}` };
}

definePairIteration(FormData.prototype);
defineInterface(FormData);

module.exports = { FormData, toMultipart };
