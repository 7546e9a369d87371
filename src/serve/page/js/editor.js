// A text area whose own letters are invisible, over a coloured and numbered copy of its text. The browser does the
// editing, so selection, undo, input methods and screen readers work as anywhere.

import { make } from '../../../view/report/js/dom.js';

/** @import { Token } from '../../../view/report/js/highlight.js' */

const INDENT = '  ';

export class Editor {
  #field = make('textarea', '');
  #copy = make('div', 'copy');
  element = make('div', 'editor', make('div', 'sheet', this.#copy, this.#field));
  /** @type {string[]} The tokens of each line of the copy, as JSON. */
  #painted = [];
  /** After Escape, Tab moves the focus. */
  #releasesTab = false;
  #tokenize;

  /**
   * @param {string} label
   * @param {string} placeholder
   * @param {(text: string) => Token[][]} tokenize
   */
  constructor(label, placeholder, tokenize) {
    this.#tokenize = tokenize;
    Object.assign(this.#field, { ariaLabel: label, placeholder, spellcheck: false, autocapitalize: 'off' });
    this.#copy.ariaHidden = 'true';
    this.#field.addEventListener('input', () => this.paint());
    this.#field.addEventListener('keydown', (event) => this.#onKey(event));
  }

  get text() {
    return this.#field.value.toWellFormed();
  }

  set text(text) {
    this.#field.value = text;
    this.paint();
  }

  focus() {
    this.#field.focus({ preventScroll: true });
  }

  /** Replaces only the lines from the first change to the last, so that typing in a long text stays quick. */
  paint() {
    const lines = this.#tokenize(this.#field.value);
    const [before, after] = [this.#painted, lines.map((tokens) => JSON.stringify(tokens))];
    const common = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < common && before[head] === after[head]) head++;
    while (head + tail < common && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

    const rows = [...this.#copy.children];
    for (const row of rows.slice(head, rows.length - tail)) row.remove();
    for (const tokens of lines.slice(head, lines.length - tail)) {
      const row = make('div', '');
      for (const { kind, text } of tokens) row.append(kind ? make('span', kind, text) : text);
      this.#copy.insertBefore(row, rows[rows.length - tail] ?? null);
    }
    this.#painted = after;
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key === 'Shift' || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const indents = event.key === 'Tab' && !this.#releasesTab;
    this.#releasesTab = event.key === 'Escape';
    if (indents) this.#indent(event.shiftKey);
    else if (event.key === 'Enter') this.#breakLine();
    else return;
    event.preventDefault();
  }

  /** @param {boolean} isBack */
  #indent(isBack) {
    const { value, selectionStart, selectionEnd } = this.#field;
    const isCaret = selectionStart === selectionEnd;
    if (isCaret && !isBack) return this.#type(INDENT);
    const start = this.#lineStart();
    const lines = value.slice(start, selectionEnd);
    const shifted = isBack ? lines.replace(/^(?: {1,2}|\t)/gm, '') : lines.replace(/^(?=.)/gm, INDENT);
    if (shifted === lines) return;
    this.#field.setSelectionRange(start, selectionEnd);
    this.#type(shifted);
    if (!isCaret) this.#field.setSelectionRange(start, start + shifted.length);
  }

  #breakLine() {
    const line = this.#field.value.slice(this.#lineStart(), this.#field.selectionStart);
    const indent = line.slice(0, line.length - line.trimStart().length);
    this.#type(`\n${indent}${/[[({]$/.test(line) ? INDENT : ''}`);
  }

  #lineStart() {
    return this.#field.value.slice(0, this.#field.selectionStart).lastIndexOf('\n') + 1;
  }

  /**
   * No other way of changing a text area can be undone.
   * @param {string} text
   */
  #type(text) {
    document.execCommand(text === '' ? 'delete' : 'insertText', false, text);
  }
}

/**
 * The tokens of each line of input actions.
 * @param {string} text
 * @returns {Token[][]}
 */
export function highlightActions(text) {
  return text.split('\n').map((line) => {
    if (line.trimStart().startsWith('#')) return [{ kind: 'comment', text: line }];
    const parts = /^(\s*[\d.]*(?:\s*m?s\b)?)(\s*\S*)(.*)$/is.exec(line) ?? [];
    return ['number', 'keyword', ''].map((kind, index) => ({ kind, text: parts[index + 1] }));
  });
}
