// The controls that together hold a draft.

import { make, makePanel } from '../../../view/report/js/dom.js';
import { highlight } from '../../../view/report/js/highlight.js';
import { HOST_NAMES, KIND_NAMES } from './draft.js';
import { Editor, highlightActions } from './editor.js';

/** @import { Draft } from './draft.js' */

/**
 * Radio buttons in a row.
 * @template {string} Value
 */
export class Switch {
  element = make('fieldset', 'switch');
  /** @type {Map<Value, HTMLInputElement>} */
  #radios = new Map();

  /**
   * @param {string} label
   * @param {Record<Value, string>} names
   */
  constructor(label, names) {
    this.element.ariaLabel = label;
    for (const value of /** @type {Value[]} */ (Object.keys(names))) {
      const radio = Object.assign(make('input', ''), { type: 'radio', name: label, checked: this.#radios.size === 0 });
      this.#radios.set(value, radio);
      this.element.append(make('label', '', radio, names[value]));
    }
  }

  get value() {
    return [...this.#radios].filter(([, radio]) => radio.checked)[0][0];
  }

  set value(chosen) {
    for (const [value, radio] of this.#radios) radio.checked = value === chosen;
  }
}

export class DraftForm {
  host = new Switch('Host', HOST_NAMES);
  #kind = new Switch('Kind', KIND_NAMES);
  #code = new Editor('Code', '', (text) => highlight(text, this.#kind.value === 'page'));
  #input = new Editor('Input actions', '100ms click #button', highlightActions);
  #inputPanel = makePanel(
    'source actions',
    ['Input actions', make('span', 'file', 'click, move, key, type, scroll, hide, show, close')],
    this.#input.element,
  );
  #codePanel = makePanel('source', ['Code', this.#kind.element], this.#code.element);
  element = make('div', 'editors', this.#codePanel, this.#inputPanel);

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.#kind.element.addEventListener('input', () => this.#code.paint());
    for (const element of [this.element, this.host.element]) {
      element.addEventListener('input', () => {
        this.#fitHost();
        onEdit();
      });
    }
  }

  /** @returns {Draft} */
  get draft() {
    return { code: this.#code.text, input: this.#input.text, kind: this.#kind.value, host: this.host.value };
  }

  set draft({ code, input, kind, host }) {
    [this.#kind.value, this.host.value, this.#code.text, this.#input.text] = [kind, host, code, input];
    this.#fitHost();
  }

  focus() {
    this.#code.focus();
  }

  /** Only a browser has pages and input. */
  #fitHost() {
    this.host.element.disabled = this.#kind.value === 'page';
    if (this.host.element.disabled) this.host.value = 'browser';
    this.#inputPanel.hidden = this.host.value !== 'browser';
  }
}
