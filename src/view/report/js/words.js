// What the viewer says about a step or a work.

import { make } from './dom.js';

/** @import { Child } from './dom.js' */
/** @import { Story } from './story.js' */

/** @param {number} micros */
export function formatTime(micros) {
  const [value, unit] = micros < 1e3 ? [micros, 'µs'] : micros < 1e6 ? [micros / 1e3, 'ms'] : [micros / 1e6, 's'];
  return `${value >= 1000 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`;
}

/** @param {string} words */
function sentence(words) {
  return words && `${words[0].toUpperCase()}${words.slice(1)}.`;
}

/**
 * A work's name and line, in its family's colour.
 * @param {Story} story
 * @param {number} work
 */
export function makeChip(story, work) {
  const place = story.placeName(story.data.works.place[work]);
  const title = make('b', '', story.word(work, 'title'));
  return make('span', `chip ${story.word(work, 'family')}`, title, place && ' ', place && make('small', '', place));
}

/**
 * Why a work ran when it did.
 * @param {Story} story
 * @param {number} work
 */
export function reasonFor(story, work) {
  const { works, threads } = story.data;
  const [posted, due, began] = [works.posted[work], works.due[work], works.began[work]];
  const sort = story.word(work, 'sort');
  if (sort === 'wait') return `The loop began to wait for it at ${formatTime(posted)}.`;
  if (sort === 'message') {
    return `${threads[works.origin[work]].title} sent it to ${threads[works.thread[work]].title} at ${formatTime(posted)}.`;
  }
  const rule = story.word(work, 'rule');
  const wait = began - Math.max(posted, due);
  const { title, isTimed } = threads[works.thread[work]];
  const sentences = [
    story.hasSeveralLoops && `On ${title}.`,
    sentence(rule),
    isTimed && due >= 0 && `It fell due after ${formatTime(Math.max(0, due - posted))}.`,
    isTimed && wait > 0 && `It waited ${formatTime(wait)} for its turn.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** @type {Record<string, string>} */
const ENDINGS = {
  done: ' is done',
  cancelled: ' is cancelled',
  dropped: ' is dropped at shutdown',
  refused: ' is refused: the loop is quitting',
  unfinished: ' is left unfinished',
};

/**
 * @param {Story} story
 * @param {number} step
 * @returns {{ headline: Child[], detail?: string }}
 */
export function narrate(story, step) {
  const { steps, works, threads, frames, logs } = story.data;
  const [subject, thread] = [steps.subject[step], threads[steps.thread[step]].title];
  const chip = () => makeChip(story, subject);
  const queue = () => make('b', '', story.queueOf(subject, step));
  const sort = story.word(subject, 'sort');
  switch (story.change(step)) {
    case 'made':
      if (sort === 'message') return { headline: [`${thread} sends `, chip()] };
      if (sort === 'wait') return { headline: ['The loop now waits for ', chip()] };
      return {
        headline: [chip(), ' joins the ', queue()],
        detail: works.thread[subject] === steps.thread[step] ? '' : `${thread} puts it there.`,
      };
    case 'moved':
      return { headline: [chip(), ' moves to the ', queue()], detail: 'It is ready, and waits for its turn.' };
    case 'began':
      if (sort === 'message') return { headline: [`${thread} receives `, chip()] };
      return { headline: [chip(), ' runs'], detail: reasonFor(story, subject) };
    case 'ended': {
      const hasLength = works.began[subject] >= 0 && threads[works.thread[subject]].isTimed;
      const ran = hasLength && formatTime(works.ended[subject] - works.began[subject]);
      return { headline: [chip(), ENDINGS[story.word(subject, 'fate')]], detail: ran ? `It ran for ${ran}.` : '' };
    }
    case 'line': {
      const name = story.text(frames.name[steps.frame[step]]);
      const place = steps.place[step];
      return { headline: [make('code', '', story.code(place))], detail: `In ${name}, at ${story.placeName(place)}.` };
    }
    case 'printed':
      return { headline: ['It prints ', make('code', '', story.text(logs.text[subject]).slice(0, 200))] };
    case 'phase':
      return {
        headline: ['Phase: ', make('b', '', story.text(steps.phase[step]))],
        detail: sentence(story.text(subject)),
      };
    default:
      return { headline: [`${thread}: ${story.text(subject)}`] };
  }
}
