// The source, with the current line lit.

import { fill, make, makePanel } from './dom.js';
import { highlight } from './highlight.js';
import { baseName } from './story.js';

/** @import { Token } from './highlight.js' */
/** @import { Story } from './story.js' */

/** A long file is shown in parts of this many lines, with as many before and after. */
const PART_LINES = 400;
const MAX_TOKENS_IN_A_LINE = 400;

export class SourcePanel {
  #story;
  #name = make('span', 'file');
  #list = make('ol', '');
  #body = make('div', '', this.#list);
  /** @type {Token[][][]} */
  #files = [];
  #shown = { file: -1, part: -1 };
  /** @type {Element[]} */
  #marked = [];

  /** @param {Story} story */
  constructor(story) {
    this.#story = story;
    this.element = makePanel('source', ['Source', this.#name], this.#body);
    if (story.data.files.length > 0) this.#open(0, 0);
  }

  /** @param {number} step */
  show(step) {
    const { steps, places, frames } = this.#story.data;
    for (const line of this.#marked.splice(0)) line.className = '';
    const place = steps.place[step];
    if (place < 0) return;
    this.#open(places.file[place], Math.floor(places.line[place] / PART_LINES));
    const callers = new Set();
    for (let frame = steps.frame[step]; frame >= 0; frame = frames.caller[frame]) callers.add(frames.calledFrom[frame]);
    for (const caller of callers) this.#mark(caller, 'caller');
    const isScheduler = this.#story.change(step) === 'began' && steps.frame[step] < 0;
    const line = this.#mark(place, isScheduler ? 'current scheduler' : 'current');
    if (line) this.#reveal(line);
  }

  /**
   * @param {number} file
   * @param {number} part
   */
  #open(file, part) {
    if (this.#shown.file === file && this.#shown.part === part) return;
    this.#shown = { file, part };
    const { name, text } = this.#story.data.files[file];
    const lines = (this.#files[file] ??= highlight(text?.replace(/\n$/, '') ?? '', /\.html?$/i.test(name)));
    const first = Math.max(0, part - 1) * PART_LINES;
    this.#name.textContent = text === null ? `${name} (its text was not recorded)` : baseName(name);
    this.#list.start = first + 1;
    fill(
      this.#list,
      lines.slice(first, (part + 2) * PART_LINES).map((tokens, index) => makeLine(first + index + 1, tokens)),
    );
  }

  /**
   * @param {number} place
   * @param {string} className
   */
  #mark(place, className) {
    const { places } = this.#story.data;
    const line = places.file[place] === this.#shown.file && this.#list.children[places.line[place] - this.#list.start];
    if (!(line instanceof HTMLElement)) return undefined;
    line.className = className;
    this.#marked.push(line);
    return line;
  }

  /** @param {HTMLElement} line */
  #reveal(line) {
    const { scrollTop, clientHeight } = this.#body;
    const margin = Math.min(48, clientHeight / 4);
    if (line.offsetTop < scrollTop + margin || line.offsetTop + line.offsetHeight > scrollTop + clientHeight - margin) {
      this.#body.scrollTop = line.offsetTop - clientHeight / 3;
    }
  }
}

/**
 * @param {number} number
 * @param {Token[]} tokens
 */
function makeLine(number, tokens) {
  const parts = tokens.slice(0, MAX_TOKENS_IN_A_LINE).map(({ kind, text }) => (kind ? make('span', kind, text) : text));
  const line = make('li', '', make('code', '', ...parts, tokens.length > parts.length && ' …'));
  line.style.setProperty('--indent', `${Math.min(12, /^ */.exec(tokens[0]?.text ?? '')?.[0].length ?? 0) + 4}ch`);
  line.dataset.line = String(number);
  return line;
}
