'use strict';

// Workers have `FormData` too, so this loads the DOM only when it is given a form.

const { defineInterface, isObject, requireArguments } = require('../../../common/js/webidl.js');

/** @type {(name: unknown, value: unknown, filename: unknown) => [string, any]} */
function toEntry(name, value, filename) {
  if (!isObject(value)) return [`${name}`, `${value}`];
  const { Blob, File } = require('../../net/js/blob.js');
  if (!(value instanceof Blob)) return [`${name}`, `${value}`];
  if (value instanceof File && filename === undefined) return [`${name}`, value];
  return [`${name}`, new File([value], `${filename ?? 'blob'}`, { type: value.type })];
}

class FormData {
  /** @type {[string, any][]} */
  #entries = [];

  /** @param {object} [form] @param {object | null} [submitter] */
  constructor(form = undefined, submitter = null) {
    if (form !== undefined) require('./submission.js').fillFromForm(this, this.#entries, form, submitter);
  }

  /** @param {string} name @param {unknown} value @param {string} [filename] */
  append(name, value, filename = undefined) {
    requireArguments(arguments.length, 2, "execute 'append' on 'FormData'");
    this.#entries.push(toEntry(name, value, filename));
  }

  /** @param {string} name @param {unknown} value @param {string} [filename] */
  set(name, value, filename = undefined) {
    requireArguments(arguments.length, 2, "execute 'set' on 'FormData'");
    const entry = toEntry(name, value, filename);
    const first = this.#entries.findIndex(([own]) => own === entry[0]);
    this.#entries = this.#entries.filter(([own]) => own !== entry[0]);
    this.#entries.splice(first < 0 ? Infinity : first, 0, entry);
  }

  /** @param {string} name */
  delete(name) { this.#entries = this.#entries.filter(([own]) => own !== `${name}`); }

  /** @param {string} name */
  get(name) { return this.#entries.find(([own]) => own === `${name}`)?.[1] ?? null; }

  /** @param {string} name */
  getAll(name) { return this.#entries.filter(([own]) => own === `${name}`).map(([, value]) => value); }

  /** @param {string} name */
  has(name) { return this.#entries.some(([own]) => own === `${name}`); }

  entries() { return this.#entries.map((entry) => [...entry]).values(); }

  keys() { return this.#entries.map(([name]) => name).values(); }

  values() { return this.#entries.map(([, value]) => value).values(); }

  /** @param {Function} callback @param {unknown} [receiver] */
  forEach(callback, receiver = undefined) {
    for (const [name, value] of this.#entries) Reflect.apply(callback, receiver, [value, name, this]);
  }

  [Symbol.iterator]() { return this.entries(); }
}
defineInterface(FormData);

module.exports = { FormData };
