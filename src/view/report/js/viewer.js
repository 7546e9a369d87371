// Puts the panels together, and keeps them all on the same step.

import { ConsolePanel, WhyPanel } from './console.js';
import { Controls } from './controls.js';
import { fill, make } from './dom.js';
import { QueuesPanel, StackPanel } from './panels.js';
import { SourcePanel } from './source.js';
import { Story } from './story.js';
import { Timeline } from './timeline.js';
import { narrate } from './words.js';

/** @import { Data } from './story.js' */

/**
 * @typedef {object} Viewer
 * @property {(step: number) => void} goTo Shows a step, counted from 0, or the nearest one.
 * @property {() => void} destroy
 */

/**
 * Shows a run in `host`, whose height it fills. Keys work while the focus is inside it.
 * @param {HTMLElement} host
 * @param {Data} data
 * @param {Node | string} [heading] Takes the place of the run's title.
 * @returns {Viewer}
 */
export function mountViewer(host, data, heading = data.title) {
  const story = new Story(data);
  const root = make('div', 'renderloop-viewer');
  host.replaceChildren(root);
  if (story.length === 0) {
    root.append(make('h1', '', heading), make('p', 'note', 'Nothing was recorded.'));
    return { goTo() {}, destroy: () => root.remove() };
  }

  const life = new AbortController();
  const controls = new Controls(story, goTo);
  const why = new WhyPanel(story, goTo);
  const [source, stack, queues] = [new SourcePanel(story), new StackPanel(story), new QueuesPanel(story)];
  const output = new ConsolePanel(story, (log) => why.open(log));
  const timeline = new Timeline(story, goTo, life.signal);
  const [headline, detail] = [make('p', 'headline'), make('p', 'note')];
  const narration = make('div', 'narration', headline, detail);
  narration.ariaLive = 'polite';

  const column = (/** @type {{ element: Node }[]} */ ...panels) =>
    make('div', 'column', ...panels.map((it) => it.element));
  const top = make('header', 'top', make('h1', '', heading), controls.element, narration);
  const omission = data.omission !== null && make('p', 'omission', data.omission);
  const columns = make('div', 'columns', column(source), column(stack, output), column(queues, why));
  root.append(make('div', 'layout', top, omission, columns, timeline.element));

  /** @param {number} wanted */
  function goTo(wanted) {
    const step = Math.max(0, Math.min(wanted, story.length - 1));
    const words = narrate(story, step);
    fill(headline, words.headline);
    detail.textContent = words.detail ?? '';
    for (const panel of [controls, stack, queues, timeline, source, output]) panel.show(step);
  }

  root.tabIndex = 0;
  root.addEventListener('keydown', (event) => (event.key === 'Escape' ? why.close() : controls.onKey(event)));
  // A button that was clicked may be gone at the next step, and would take the focus with it.
  root.addEventListener('click', ({ target, detail: clicks }) => {
    if (clicks > 0 && target instanceof Element && target.closest('button')) root.focus({ preventScroll: true });
  });
  goTo(0);

  return {
    goTo,
    destroy() {
      controls.pause();
      life.abort();
      root.remove();
    },
  };
}

/**
 * Shows one of several runs, with a menu to choose from them, and takes the focus.
 * @param {HTMLElement} host
 * @param {Data[]} runs
 */
export function mountRuns(host, runs) {
  const menu = make('select', '', ...runs.map((run) => new Option(run.title)));
  menu.ariaLabel = 'Run';
  /** @type {Viewer | undefined} */
  let viewer;
  const show = () => {
    viewer?.destroy();
    viewer = mountViewer(host, runs[menu.selectedIndex], runs.length > 1 ? menu : undefined);
    if (host.firstChild instanceof HTMLElement) host.firstChild.focus();
  };
  menu.addEventListener('change', show);
  if (runs.length > 0) show();
}
