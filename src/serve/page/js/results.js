// What is shown beside the editor: a card for each run, which leads to its steps.

import { make } from '../../../view/report/js/dom.js';
import { HOST_NAMES } from './draft.js';

/** @import { Child } from '../../../view/report/js/dom.js' */
/** @import { Answers, Ending } from './api.js' */
/** @import { Draft } from './draft.js' */

/** A card shows this many lines of output, starting shortly before the marked one. */
const CARD_LINES = 200;
const LINES_BEFORE_MARK = 20;

/**
 * @param {string} text
 * @param {() => void} action
 */
export function makeAction(text, action) {
  const button = make('button', 'action', text);
  button.addEventListener('click', action);
  return button;
}

export function renderGuide() {
  const entries = Object.entries({
    Run: 'Step through the code, forwards and back, and see what waits in every queue.',
    Compare: 'See its output in the browser, in Node and in Node 10, side by side.',
    Explore: 'Is this order guaranteed? List every outcome that timing can give.',
  });
  const terms = entries.flatMap(([name, meaning]) => [make('dt', '', name), make('dd', '', meaning)]);
  return [renderVerdict('In what order will it print?'), make('dl', 'guide', ...terms)];
}

/** @param {string} message */
export function renderRefusal(message) {
  return [renderVerdict('That did not work.'), make('pre', 'complaint', message)];
}

/** @param {(address: string) => void} unlock */
export function renderLock(unlock) {
  const field = Object.assign(make('input', ''), { type: 'password', ariaLabel: 'Address', required: true });
  const form = make('form', 'lock', field, make('button', 'action', 'Unlock'));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    unlock(field.value.trim());
  });
  const advice = 'A link never holds the token. Paste the address that `renderloop serve` printed.';
  return [renderVerdict('This tab may not run scripts yet.', [advice]), form];
}

/**
 * @param {Ending} ending
 * @param {Draft} draft
 * @param {() => void} open
 */
export function renderRun(ending, draft, open) {
  const headline = ending.exit === 0 ? 'It ran to its end.' : 'It did not end well.';
  return [renderVerdict(headline), make('div', 'cards', renderCard(HOST_NAMES[draft.host], ending, null, open))];
}

/**
 * @param {Answers['compare']} comparison
 * @param {(host: Draft['host']) => void} open
 */
export function renderComparison({ runs, firstDifference, verdict }, open) {
  const [headline, ...notes] = verdict.split('\n');
  const cards = runs.map((run) => renderCard(HOST_NAMES[run.host], run, firstDifference, () => open(run.host)));
  return [renderVerdict(headline, notes), make('div', 'cards hosts', ...cards)];
}

/**
 * @param {Answers['explore']} exploration
 * @param {(replay: string, title: string) => void} open
 */
export function renderExploration({ outcomes, leftOut, verdict }, open) {
  // The command line's flags mean nothing here.
  const [headline, ...notes] = verdict.replace(/ \(--[^)]*\)/g, '').split('\n');
  if (leftOut > 0) notes.push(`Only the first ${outcomes.length} outcomes are shown.`);
  const cards = outcomes.map((outcome, index) => {
    const title = `Outcome ${index + 1}`;
    const causes = outcome.causes?.length ? `When ${outcome.causes.join(', and ')}.` : undefined;
    const note = outcome.isUsual ? 'The usual order.' : causes;
    return renderCard(title, outcome, outcome.departure, () => open(outcome.replay, title), note);
  });
  return [renderVerdict(headline, notes), make('div', 'cards', ...cards)];
}

/**
 * @param {string} headline
 * @param {string[]} notes
 */
function renderVerdict(headline, notes = []) {
  return make('div', 'verdict', make('h2', '', headline), ...notes.map((note) => make('p', 'note', note)));
}

/**
 * @param {string} title
 * @param {Ending} ending
 * @param {number | null} marked
 * @param {() => void} open
 * @param {string} [note]
 */
function renderCard(title, { stdout, stderr, exit, differences = [] }, marked, open, note) {
  return make(
    'article',
    'card',
    make('h3', '', title, exit !== 0 && make('span', 'exit', `exit ${exit}`)),
    ...renderLines(stdout, marked),
    stderr !== '' && make('pre', 'complaint', stderr),
    ...differences.map(({ part, lines }) => make('pre', 'difference', [part, ...lines].join('\n'))),
    make('footer', '', note && make('p', 'note', note), makeAction('Step through', open)),
  );
}

/**
 * @param {string} stdout
 * @param {number | null} marked
 * @returns {Child[]}
 */
function renderLines(stdout, marked) {
  const lines = stdout === '' ? [] : stdout.replace(/\n$/, '').split('\n');
  const start = Math.max(0, Math.min((marked ?? 0) - LINES_BEFORE_MARK, lines.length - CARD_LINES));
  const rows = lines.slice(start, start + CARD_LINES).map((line, index) => {
    const row = make('li', start + index === marked ? 'marked' : '', make('span', '', line));
    row.dataset.line = String(start + index + 1);
    return row;
  });
  const hidden = lines.length - rows.length;
  return [
    make('ol', 'printed', ...rows),
    lines.length === 0 && make('p', 'note', 'It prints nothing.'),
    lines.length > 0 && marked === lines.length && make('p', 'note marked', 'It ends here.'),
    hidden > 0 && make('p', 'note', `Lines not shown: ${hidden}.`),
  ];
}
