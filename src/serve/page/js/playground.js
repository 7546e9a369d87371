// The page: a toolbar over either the workbench, with the editor and the results, or the viewer.

import { fill, make } from '../../../view/report/js/dom.js';
import { mountViewer } from '../../../view/report/js/viewer.js';
import { fetchExamples, keepToken, submitJob, TokenNeeded } from './api.js';
import { draftIn, fieldsOf, FIRST_DRAFT, fragmentOf } from './draft.js';
import { DraftForm, Switch } from './form.js';
import { makeAction, renderComparison, renderExploration } from './results.js';
import { renderGuide, renderLock, renderRefusal, renderRun } from './results.js';

/** @import { Data } from '../../../view/report/js/story.js' */
/** @import { Viewer } from '../../../view/report/js/viewer.js' */
/** @import { Answers, Example } from './api.js' */
/** @import { Draft } from './draft.js' */

/** Browsers ignore a page that changes its link too often. */
const LINK_DELAY_MS = 200;

class Playground {
  #form = new DraftForm(() => this.#onEdit());
  #examples = make('select', '');
  #view = new Switch('View', { edit: 'Edit', steps: 'Steps' });
  #runButton = makeAction('Run', () => this.#run());
  #compareButton = makeAction('Compare', () => this.#compare());
  #results = make('div', 'results');
  #workbench = make('div', 'workbench', this.#form.element, this.#results);
  #stage = make('div', 'stage');
  /** @type {Viewer | undefined} */
  #viewer;
  /** @type {AbortController | undefined} */
  #job;
  #linkTimer = 0;

  /** @param {Example[]} examples */
  constructor(examples) {
    this.#offer(examples);
    this.#results.ariaLive = 'polite';
    this.#runButton.classList.add('primary');
    this.#runButton.title = 'Ctrl+Enter';
    this.#view.element.addEventListener('input', () => this.#show(this.#view.value));
    document.body.replaceChildren(this.#makeToolbar(), make('main', '', this.#workbench, this.#stage));

    addEventListener('keydown', (event) => this.#onKey(event));
    addEventListener('hashchange', () => this.#followLink(this.#form.draft));
    this.#followLink(FIRST_DRAFT);
  }

  #makeToolbar() {
    const exploreButton = makeAction('Explore', () => this.#explore());
    const buttons = make('div', 'commands', this.#runButton, this.#compareButton, exploreButton);
    const brand = make('h1', '', 'renderloop');
    return make('header', 'toolbar', brand, this.#view.element, this.#examples, this.#form.host.element, buttons);
  }

  /** @param {Example[]} examples */
  #offer(examples) {
    const prompt = Object.assign(new Option('Examples…'), { hidden: true });
    const groups = [...Map.groupBy(examples, ({ chapter }) => chapter)].map(([label, members]) =>
      Object.assign(make('optgroup', '', ...members.map(({ title }) => new Option(title))), { label }),
    );
    fill(this.#examples, [prompt, ...groups]);
    this.#examples.ariaLabel = 'Examples';
    this.#examples.addEventListener('change', () => {
      const { draft } = examples[this.#examples.selectedIndex - 1];
      // The Back button then leads to what the example replaced.
      this.#saveLink();
      history.pushState(null, '');
      this.#load(draft);
    });
  }

  /**
   * Takes the token and the draft from the link. It runs nothing.
   * @param {Draft} otherwise
   */
  #followLink(otherwise) {
    const fields = fieldsOf(location.hash);
    const token = fields.get('token');
    if (token !== null) keepToken(token);
    this.#examples.selectedIndex = 0;
    this.#load(draftIn(fields) ?? otherwise);
  }

  /** @param {Draft} draft */
  #load(draft) {
    this.#job?.abort();
    this.#form.draft = draft;
    this.#compareButton.disabled = draft.kind === 'page';
    this.#saveLink();
    this.#viewer?.destroy();
    this.#view.element.disabled = true;
    this.#report(renderGuide());
    this.#workbench.scrollTop = 0;
  }

  #onEdit() {
    this.#examples.selectedIndex = 0;
    this.#compareButton.disabled = this.#form.draft.kind === 'page';
    this.#results.classList.add('stale');
    this.#linkTimer ||= setTimeout(() => this.#saveLink(), LINK_DELAY_MS);
  }

  #saveLink() {
    clearTimeout(this.#linkTimer);
    this.#linkTimer = 0;
    history.replaceState(null, '', `/${fragmentOf(this.#form.draft)}`);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (this.#view.value === 'edit') return this.#run();
    this.#show('edit');
    this.#form.focus();
  }

  #run() {
    const { draft } = this.#form;
    this.#ask('run', draft, (answer) => {
      this.#report(renderRun(answer, draft, () => this.#open(answer.story)));
      // An error is best read beside the code that it is about.
      this.#open(answer.story, answer.exit === 0 ? 'steps' : 'edit');
    });
  }

  #compare() {
    const { draft } = this.#form;
    /** @param {Draft['host']} host */
    const open = (host) => this.#ask('run', { ...draft, host }, ({ story }) => this.#open(story));
    this.#ask('compare', draft, (answer) => this.#report(renderComparison(answer, open)));
  }

  #explore() {
    const { draft } = this.#form;
    /** @type {(replay: string, title: string) => void} */
    const open = (replay, title) =>
      this.#ask('run', { ...draft, replay }, ({ story }) => this.#open({ ...story, title }));
    this.#ask('explore', draft, (answer) => this.#report(renderExploration(answer, open)));
  }

  /**
   * A new job stops the one before it.
   * @template {keyof Answers} Action
   * @param {Action} action
   * @param {Draft & { replay?: string }} job
   * @param {(answer: Answers[Action]) => void} onAnswer
   */
  async #ask(action, job, onAnswer) {
    this.#saveLink();
    this.#job?.abort();
    const { signal } = (this.#job = new AbortController());
    document.body.ariaBusy = 'true';
    try {
      onAnswer(await submitJob(action, job, signal));
    } catch (error) {
      if (signal.aborted) return;
      const retry = () => this.#ask(action, job, onAnswer);
      this.#report(
        error instanceof TokenNeeded ? this.#lock(retry) : renderRefusal(/** @type {Error} */ (error).message),
      );
    } finally {
      if (signal === this.#job.signal) document.body.ariaBusy = 'false';
    }
  }

  /** @param {() => void} retry */
  #lock(retry) {
    return renderLock((address) => {
      keepToken(fieldsOf(address).get('token') ?? address);
      retry();
    });
  }

  /** @param {Node[]} nodes */
  #report(nodes) {
    this.#results.classList.remove('stale');
    fill(this.#results, nodes);
    this.#show('edit');
    this.#results.scrollTop = 0;
    // On a narrow screen the results lie below the editor.
    this.#workbench.scrollTop = this.#results.offsetTop / 2;
  }

  /**
   * @param {Data} story
   * @param {'edit' | 'steps'} view
   */
  #open(story, view = 'steps') {
    this.#viewer?.destroy();
    this.#viewer = mountViewer(this.#stage, story);
    this.#view.element.disabled = false;
    this.#show(view);
  }

  /** @param {'edit' | 'steps'} view */
  #show(view) {
    this.#view.value = view;
    [this.#workbench.inert, this.#stage.inert] = [view !== 'edit', view !== 'steps'];
    if (view === 'steps' && this.#stage.firstChild instanceof HTMLElement) this.#stage.firstChild.focus();
  }
}

new Playground(await fetchExamples());
