// A lane for each thread, with its tasks as bars and its messages as arrows.

import { make, makeButton, makePanel } from './dom.js';
import { AXIS_HEIGHT, Drawing, LANE_PADDING, MAX_ROWS, ROW_HEIGHT } from './drawing.js';
import { countUpTo } from './story.js';
import { formatTime } from './words.js';

/** @import { Story, Thread } from './story.js' */

const COLOURS = ['task', 'timer', 'microtask', 'tick', 'input', 'frame', 'io', 'message', 'note', 'paper'];

/**
 * Where things lie along the axis: by step, which gives each the same room, or by time.
 * @typedef {object} Scale
 * @property {number} end
 * @property {number} finest The least width of the view.
 * @property {ArrayLike<number>} made
 * @property {ArrayLike<number>} began
 * @property {ArrayLike<number>} over
 * @property {(step: number) => number} positionOf
 * @property {(position: number) => number} stepAt
 * @property {(position: number) => string} label
 */

/**
 * @param {Story} story
 * @returns {Record<string, Scale>}
 */
function scalesOf({ data: { steps, works, end }, spans, length }) {
  const over = works.ended.map((time) => (time < 0 ? end : time));
  return {
    steps: {
      ...spans,
      end: length,
      finest: 4,
      positionOf: (step) => step + 0.5,
      stepAt: Math.floor,
      label: String,
    },
    time: {
      made: works.posted,
      began: works.began,
      over,
      end: end + 1,
      finest: 10,
      positionOf: (step) => steps.time[step],
      stepAt: (time) => countUpTo(steps.time, time) - 1,
      label: formatTime,
    },
  };
}

/**
 * Keeps each process's threads together. Messages then fall from the peers, through an IO thread, to the loops.
 * @param {Thread[]} threads
 */
function laneOrder(threads) {
  const processes = [...new Set(threads.map((thread) => thread.pid))];
  const withLoops = new Set(threads.filter((thread) => thread.hasLoop).map((thread) => thread.pid));
  const ranks = threads.map(({ name, pid, hasLoop }) => [
    Number(withLoops.has(pid)),
    processes.indexOf(pid),
    hasLoop ? 2 : Number(/^\w+-io\b/.test(name)),
  ]);
  return [...threads.keys()].sort((a, b) => ranks[a].map((rank, at) => rank - ranks[b][at]).find(Boolean) ?? 0);
}

export class Timeline {
  #story;
  #scale;
  #view = { from: 0, width: 1 };
  #step = 0;
  #canvas = make('canvas', '');
  #cursor = make('div', 'cursor');
  #plot = make('div', 'plot', this.#canvas, this.#cursor);
  #swatches = COLOURS.map((name) => make('span', name));
  /** The top of each thread's lane. @type {number[]} */
  #tops = [];
  #height = AXIS_HEIGHT;

  /**
   * @param {Story} story
   * @param {(step: number) => void} goTo
   * @param {AbortSignal} signal Ends the timeline's life.
   */
  constructor(story, goTo, signal) {
    this.#story = story;
    const scales = scalesOf(story);
    const choice = make('select', '', ...Object.keys(scales).map((name) => new Option(`by ${name}`, name)));
    choice.ariaLabel = 'Scale';
    choice.addEventListener('change', () => this.#fit((this.#scale = scales[choice.value])));
    this.#scale = scales.steps;
    this.#view.width = story.length;

    const zoom = (/** @type {number} */ factor) => () => this.#zoom(factor, this.#scale.positionOf(this.#step));
    const tools = [
      choice,
      makeButton('Zoom out', zoom(2), '−'),
      makeButton('Zoom in', zoom(0.5), '+'),
      makeButton('Show the whole run', () => this.#fit(this.#scale), 'fit'),
    ];
    const body = make('div', '', this.#makeLanes(), this.#plot, make('div', 'swatches', ...this.#swatches));
    this.element = makePanel('timeline', ['Timeline', make('span', 'tools', ...tools)], body);
    this.#listen(goTo, signal);
  }

  /** @param {number} step */
  show(step) {
    this.#step = step;
    const [position, { from, width }] = [this.#scale.positionOf(step), this.#view];
    if (position < from || position > from + width) this.#look(position - width / 4, width);
    this.#placeCursor();
  }

  #makeLanes() {
    const { threads, works } = this.#story.data;
    const rows = threads.map(() => 1);
    this.#story.spans.depth.forEach((depth, work) => {
      rows[works.thread[work]] = Math.min(MAX_ROWS, Math.max(rows[works.thread[work]], depth + 1));
    });
    const names = laneOrder(threads).map((thread) => {
      const height = rows[thread] * ROW_HEIGHT + 2 * LANE_PADDING;
      const name = make('div', '', threads[thread].name, make('small', '', `pid ${threads[thread].pid}`));
      name.style.height = `${height}px`;
      this.#tops[thread] = this.#height;
      this.#height += height;
      return name;
    });
    this.#plot.style.height = `${this.#height}px`;
    return make('div', 'lanes', ...names);
  }

  /**
   * @param {(step: number) => void} goTo
   * @param {AbortSignal} signal
   */
  #listen(goTo, signal) {
    const plot = this.#plot;
    const positionAt = (/** @type {MouseEvent} */ { clientX }) =>
      this.#view.from + ((clientX - plot.getBoundingClientRect().left) / plot.clientWidth) * this.#view.width;
    const seek = (/** @type {PointerEvent} */ event) => goTo(this.#scale.stepAt(positionAt(event)));
    plot.addEventListener('pointerdown', (event) => {
      plot.setPointerCapture(event.pointerId);
      seek(event);
    });
    plot.addEventListener('pointermove', (event) => plot.hasPointerCapture(event.pointerId) && seek(event));
    plot.addEventListener('wheel', (event) => {
      event.preventDefault();
      const { from, width } = this.#view;
      const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
      if (Math.abs(sideways) >= Math.abs(event.deltaY)) this.#look(from + (sideways / plot.clientWidth) * width, width);
      else this.#zoom(2 ** (event.deltaY / 200), positionAt(event));
    });
    const observer = new ResizeObserver(() => this.#draw());
    observer.observe(plot);
    signal.addEventListener('abort', () => observer.disconnect());
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.#draw(), { signal });
  }

  /** @param {Scale} scale */
  #fit(scale) {
    this.#look(0, scale.end);
  }

  /**
   * @param {number} factor
   * @param {number} anchor The position that stays in place.
   */
  #zoom(factor, anchor) {
    const { from, width } = this.#view;
    const next = Math.min(this.#scale.end, Math.max(this.#scale.finest, width * factor));
    this.#look(anchor - ((anchor - from) * next) / width, next);
  }

  /**
   * @param {number} from
   * @param {number} width
   */
  #look(from, width) {
    this.#view = { from: Math.max(0, Math.min(from, this.#scale.end - width)), width };
    this.#draw();
  }

  #placeCursor() {
    this.#cursor.style.left = `${((this.#scale.positionOf(this.#step) - this.#view.from) / this.#view.width) * 100}%`;
  }

  #draw() {
    const [width, pen] = [this.#plot.clientWidth, this.#canvas.getContext('2d')];
    if (!pen || width === 0) return;
    Object.assign(this.#canvas, { width: width * devicePixelRatio, height: this.#height * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const colours = Object.fromEntries(this.#swatches.map((it) => [it.className, getComputedStyle(it).color]));
    const sheet = { pen, width, colours, story: this.#story, scale: this.#scale, view: this.#view, tops: this.#tops };
    new Drawing(sheet).draw(this.#height);
    this.#placeCursor();
  }
}
