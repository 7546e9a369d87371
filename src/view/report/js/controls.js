// Play, step and scrub, by mouse and by keyboard.

import { fill, make, makeButton } from './dom.js';
import { formatTime } from './words.js';

/** @import { Story } from './story.js' */

const STEPS_PER_SECOND = [1, 2, 5, 20];

/** The icons, drawn on a 16 by 16 grid. Each "back" icon is its partner, mirrored. */
const ICONS = {
  play: 'M4 2l10 6-10 6z',
  pause: 'M3 2h4v12H3zM9 2h4v12H9z',
  step: 'M6.2 2l6 6-6 6-1.7-1.7L8.8 8 4.5 3.7z',
  task: 'M3 2l6 6-6 6-1.6-1.6L5.8 8 1.4 3.6zM9 2l6 6-6 6-1.6-1.6L11.8 8 7.4 3.6z',
  end: 'M2 2l9 6-9 6zM11.5 2H14v12h-2.5z',
};

/**
 * @param {keyof typeof ICONS} name
 * @param {number} [direction]
 */
function makeIcon(name, direction = 1) {
  const svg = (/** @type {string} */ tag) => document.createElementNS('http://www.w3.org/2000/svg', tag);
  const [icon, path] = [svg('svg'), svg('path')];
  icon.setAttribute('viewBox', '0 0 16 16');
  icon.style.scale = `${direction} 1`;
  path.setAttribute('d', ICONS[name]);
  icon.append(path);
  return icon;
}

export class Controls {
  #story;
  #goTo;
  #step = 0;
  /** @type {number | undefined} */
  #timer;
  #play = makeButton('Play or pause (Space)', () => this.#toggle(), makeIcon('play'));
  #speed = make('select', '', ...STEPS_PER_SECOND.map((rate) => new Option(`${rate}/s`, String(rate))));
  #scrubber = make('input', '');
  #position = make('span', 'position');

  /**
   * @param {Story} story
   * @param {(step: number) => void} goTo
   */
  constructor(story, goTo) {
    this.#story = story;
    this.#goTo = goTo;
    Object.assign(this.#scrubber, { type: 'range', min: 0, max: story.length - 1, ariaLabel: 'Step' });
    this.#scrubber.addEventListener('input', () => this.#jump(this.#scrubber.valueAsNumber));
    Object.assign(this.#speed, { value: '2', ariaLabel: 'Steps a second' });
    this.#play.className = 'play';
    const buttons = [
      makeButton('First step (Home)', () => this.#jump(0), makeIcon('end', -1)),
      makeButton('Previous task (Shift+←)', () => this.#toTask(-1), makeIcon('task', -1)),
      makeButton('Step back (←)', () => this.#jump(this.#step - 1), makeIcon('step', -1)),
      this.#play,
      makeButton('Step forward (→)', () => this.#jump(this.#step + 1), makeIcon('step')),
      makeButton('Next task (Shift+→)', () => this.#toTask(1), makeIcon('task')),
      makeButton('Last step (End)', () => this.#jump(Infinity), makeIcon('end')),
    ];
    this.element = make(
      'div',
      'controls',
      make('div', 'buttons', ...buttons),
      this.#speed,
      this.#scrubber,
      this.#position,
    );
  }

  /** @param {number} step */
  show(step) {
    const { length, data } = this.#story;
    this.#scrubber.valueAsNumber = this.#step = step;
    this.#position.textContent = `step ${step + 1} of ${length} · ${formatTime(data.steps.time[step])}`;
    if (step === length - 1) this.pause();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, shiftKey, target } = event;
    const isTaken = target instanceof HTMLSelectElement || (key === ' ' && target instanceof HTMLButtonElement);
    if (isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (direction && shiftKey) this.#toTask(direction);
    else if (direction) this.#jump(this.#step + direction);
    else if (key === 'Home' || key === 'End') this.#jump(key === 'Home' ? 0 : Infinity);
    else if (key === ' ') this.#toggle();
    else return;
    event.preventDefault();
  }

  pause() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    fill(this.#play, [makeIcon('play')]);
  }

  #toggle() {
    if (this.#timer !== undefined) return this.pause();
    fill(this.#play, [makeIcon('pause')]);
    const advance = () => {
      this.#timer = setTimeout(advance, 1000 / Number(this.#speed.value));
      this.#goTo((this.#step + 1) % this.#story.length);
    };
    advance();
  }

  /** @param {number} step */
  #jump(step) {
    this.pause();
    this.#goTo(step);
  }

  /** @param {number} direction */
  #toTask(direction) {
    let step = this.#step + direction;
    while (step > 0 && step < this.#story.length && !this.#story.beginsTask(step)) step += direction;
    this.#jump(step);
  }
}
