'use strict';

// What is done to all the documents of a page at once, in tree order.

/** @import { Frame } from 'native:iframes' */

/**
 * Each step of a frame is taken for all documents before the next. An iframe's callbacks run only if it had one
 * waiting when the frame began.
 * @type {(top: Frame, time: number) => void}
 */
function runFrame(top, time) {
  const windows = top.everyFrame().map(({ window }) => window);
  const animated = windows.filter((window) => window === top.window || window.rendering.hasCallbacks());
  for (const [step, each] of /** @type {const} */ ([
    ['beginFrame', windows],
    ['runCallbacks', animated],
    ['endFrame', windows],
  ])) {
    for (const window of each)
      if (!window.hasEnded) window.rendering[step](time - (window.startedAt - top.window.startedAt));
  }
}

/**
 * Such as `iframe 0.2`, for `frames[0][2]`.
 * @type {(frame: Frame) => string}
 */
function nameOf(frame) {
  const path = [];
  for (let at = frame; at.parent !== null; at = at.parent) path.unshift(at.parent.children.indexOf(at));
  const names = [path.length > 0 && `iframe ${path.join('.')}`, frame.top.tab > 0 && `pop-up ${frame.top.tab}`];
  return names.filter(Boolean).join(' in ');
}

/**
 * Where the page has got to, the frames' documents, and the storage and cookies that other windows have touched.
 * @param {Frame} top
 */
function finalState(top) {
  const { url } = top.window.describe();
  /** @type {Record<string, string>} */
  const state = {
    location: url === top.firstUrl ? '' : url,
    ...require('../../../dom/js/cookies.js').finalState(),
    ...require('../../../net/js/storage.js').finalState(),
  };
  for (const frame of top.everyFrame().slice(1)) {
    for (const [part, text] of Object.entries(frame.window.ownFinalState())) {
      state[`${part} of ${nameOf(frame)}`] = text ?? '';
    }
  }
  return state;
}

module.exports = { finalState, runFrame };
