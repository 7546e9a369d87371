// The state of a loop at one step: its call stack, its phase and its queues.

import { fill, make, makePanel } from './dom.js';
import { formatTime, makeChip } from './words.js';

/** @import { Story } from './story.js' */

const MAX_FRAMES = 30;
const MAX_IN_A_QUEUE = 8;
const PHASES = ['timers', 'pending', 'idle, prepare', 'poll', 'check', 'close'];

export class StackPanel {
  #story;
  #thread = make('span', 'file');
  #body = make('div', '');

  /** @param {Story} story */
  constructor(story) {
    this.#story = story;
    this.element = makePanel('stack', ['Call stack', this.#thread], this.#body);
  }

  /** @param {number} step */
  show(step) {
    const { steps, frames, works, threads } = this.#story.data;
    const rows = [];
    let depth = 0;
    for (let frame = steps.frame[step], place = steps.place[step]; frame >= 0; frame = frames.caller[frame]) {
      if (depth++ < MAX_FRAMES) rows.push(this.#makeFrame(frame, place));
      place = frames.calledFrom[frame];
    }
    if (depth > MAX_FRAMES) rows.push(make('p', 'note', `and ${depth - MAX_FRAMES} more frames`));
    for (let work = steps.running[step]; work >= 0; work = works.parent[work]) {
      rows.push(make('div', 'running', make('small', '', 'in'), makeChip(this.#story, work)));
    }
    this.#thread.textContent = threads[steps.focus[step]].title;
    fill(this.#body, rows.length > 0 ? rows : [make('p', 'note', 'Empty: the loop is between tasks.')]);
  }

  /**
   * @param {number} frame
   * @param {number} place
   */
  #makeFrame(frame, place) {
    const story = this.#story;
    const { name, values } = story.data.frames;
    const cells = values[frame].map((text, index) => make(index % 2 ? 'dd' : 'dt', '', story.text(text)));
    const heading = make(
      'header',
      '',
      make('b', '', story.text(name[frame])),
      make('small', '', story.placeName(place)),
    );
    return make('div', 'call', heading, cells.length > 0 && make('dl', '', ...cells));
  }
}

export class QueuesPanel {
  #story;
  #body = make('div', '');

  /** @param {Story} story */
  constructor(story) {
    this.#story = story;
    this.element = makePanel('queues', ['Queues'], this.#body);
  }

  /** @param {number} step */
  show(step) {
    const { steps, threads } = this.#story.data;
    const queues = this.#story.waiting(step).map((works, queue) => this.#makeQueue(step, queue, works));
    fill(this.#body, [threads[steps.focus[step]].hasPhases && this.#makePhases(step), ...queues]);
  }

  /** @param {number} step */
  #makePhases(step) {
    const current = this.#story.text(this.#story.data.steps.phase[step]);
    return make('div', 'phases', ...PHASES.map((name) => make('span', name === current ? 'current' : '', name)));
  }

  /**
   * @param {number} step
   * @param {number} queue
   * @param {number[]} contents
   */
  #makeQueue(step, queue, contents) {
    const story = this.#story;
    const { steps, queues, works } = story.data;
    const { name, byTime } = queues[queue];
    const arriving = ['made', 'moved'].includes(story.change(step)) && steps.subject[step];
    const chips = contents.slice(0, MAX_IN_A_QUEUE).map((work) => {
      const chip = makeChip(story, work);
      const left = works.due[work] - steps.time[step];
      if (byTime) chip.append(' ', make('i', '', left > 0 ? `in ${formatTime(left)}` : 'due'));
      chip.classList.toggle('arriving', work === arriving);
      return chip;
    });
    const rest = contents.length > chips.length && make('span', 'note', `and ${contents.length - chips.length} more`);
    const heading = make('h3', '', name, contents.length > 0 && make('span', 'count', String(contents.length)));
    const element = make('div', 'queue', heading, make('div', 'line-up', ...chips, rest));
    element.dataset.queue = name;
    return element;
  }
}
