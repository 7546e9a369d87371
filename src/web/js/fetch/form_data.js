'use strict';

// https://xhr.spec.whatwg.org/#interface-formdata

const { fillFromForm } = require('host:fetch');
const { PairList } = require('../pair_list.js');
const { definePairIteration } = require('../pairs.js');
const { defineInterface } = require('../webidl.js');
const { Blob, File, isBlob } = require('../blob.js');

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Entry */

const BOUNDARY = '----renderloopFormBoundary';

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

class FormData {
  /** @type {InstanceType<typeof PairList<Entry[1]>>} */
  #entries = new PairList([]);

  /**
   * @param {unknown} [form]
   * @param {unknown} [submitter]
   */
  constructor(form = undefined, submitter = undefined) {
    if (form === undefined) return;
    fillFromForm(this, (name, value) => this.#entries.append(...toEntry(name, value)), form, submitter);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   * @param {string} [filename]
   */
  append(name, value, filename = undefined) {
    this.#entries.append(...toEntry(name, value, filename));
  }

  /**
   * @param {string} name
   * @param {unknown} value
   * @param {string} [filename]
   */
  set(name, value, filename = undefined) {
    this.#entries.set(...toEntry(name, value, filename));
  }

  /** @param {string} name */
  delete(name) {
    this.#entries.delete(`${name}`);
  }

  /** @param {string} name */
  get(name) {
    return this.#entries.get(`${name}`);
  }

  /** @param {string} name */
  getAll(name) {
    return this.#entries.getAll(`${name}`);
  }

  /** @param {string} name */
  has(name) {
    return this.#entries.has(`${name}`);
  }

  /** @returns {IterableIterator<Entry>} */
  *entries() {
    for (let i = 0; i < this.#entries.size; i++) yield [...this.#entries.at(i)];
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
