// The console so far, and the answer to "why now?" for any line of it.

import { fill, make, makeButton, makePanel } from './dom.js';
import { countUpTo } from './story.js';
import { formatTime, makeChip, reasonFor } from './words.js';

/** @import { Story } from './story.js' */

const MAX_LOGS = 200;
const MAX_LOG_LENGTH = 5000;
const MAX_CAUSES = 40;

export class ConsolePanel {
  #story;
  #onAsk;
  #body = make('div', '');
  /** The logs that are shown. */
  #range = { from: 0, until: 0 };
  #earlier = make('p', 'note');
  #lines = make('div', '');

  /**
   * @param {Story} story
   * @param {(log: number) => void} onAsk
   */
  constructor(story, onAsk) {
    this.#story = story;
    this.#onAsk = onAsk;
    this.#body.append(this.#earlier, this.#lines);
    this.element = makePanel('console', ['Console', make('span', 'file', 'click a line: why now?')], this.#body);
  }

  /** @param {number} step */
  show(step) {
    const { logs } = this.#story.data;
    const until = countUpTo(logs.step, step);
    const from = Math.max(0, until - MAX_LOGS);
    if (until !== this.#range.until) {
      const shown = [...this.#lines.children];
      const line = (/** @type {number} */ log) => shown[log - this.#range.from] ?? this.#makeLine(log);
      fill(
        this.#lines,
        Array.from({ length: until - from }, (_, index) => line(from + index)),
      );
      this.#range = { from, until };
      this.#earlier.textContent = from > 0 ? `${from} earlier lines: step back to see them` : '';
      this.#body.scrollTop = this.#body.scrollHeight;
    }
    this.#lines.classList.toggle('just-printed', logs.step[until - 1] === step);
  }

  /** @param {number} log */
  #makeLine(log) {
    const { logs } = this.#story.data;
    const text = this.#story.text(logs.text[log]);
    const shown = text.length > MAX_LOG_LENGTH ? `${text.slice(0, MAX_LOG_LENGTH)}…` : text;
    const line = make('button', logs.isError[log] ? 'log error' : 'log', shown);
    line.addEventListener('click', () => this.#onAsk(log));
    return line;
  }
}

export class WhyPanel {
  #story;
  #goTo;
  #body = make('ol', '');

  /**
   * @param {Story} story
   * @param {(step: number) => void} goTo
   */
  constructor(story, goTo) {
    this.#story = story;
    this.#goTo = goTo;
    this.element = makePanel('why', ['Why now?', makeButton('Close (Esc)', () => this.close(), '✕')], this.#body);
    this.close();
  }

  close() {
    this.element.hidden = true;
  }

  /** @param {number} log */
  open(log) {
    const story = this.#story;
    const { logs, steps, works } = story.data;
    const step = logs.step[log];
    const printed = make('code', '', story.text(logs.text[log]).slice(0, 200));
    const links = [this.#makeLink(step, [printed], `It was printed at ${formatTime(steps.time[step])}.`)];
    let work = steps.running[step];
    for (; work >= 0 && links.length <= MAX_CAUSES; work = works.cause[work]) {
      const lead = make('small', '', links.length === 1 ? 'during' : 'because of');
      const start = Math.max(story.spans.began[work], story.spans.made[work]);
      links.push(this.#makeLink(start, [lead, makeChip(story, work)], reasonFor(story, work)));
    }
    fill(this.#body, [...links, work >= 0 && make('li', 'note', 'The chain goes on further back.')]);
    this.element.hidden = false;
    this.element.scrollIntoView({ block: 'nearest' });
  }

  /**
   * @param {number} step
   * @param {Node[]} heading
   * @param {string} reason
   */
  #makeLink(step, heading, reason) {
    const link = make('button', '', make('span', 'cause', ...heading), make('span', 'note', reason));
    link.addEventListener('click', () => this.#goTo(step));
    return make('li', '', link);
  }
}
