'use strict';

// What is done to all the documents of a page at once, in tree order.

const { renderer } = require('native:sites');

/** @import { Frame } from 'native:iframes' */

/**
 * Each step of a frame is taken for all documents before the next. An iframe's callbacks run only if it had one
 * waiting when the frame began.
 * @type {(top: Frame, time: number) => void}
 */
function runFrame(top, time) {
  const frames = top.everyFrame().filter((frame) => !frame.remote && !frame.top.isTabHidden);
  const windows = frames.map(({ window }) => window);
  const animated = windows.filter((window) => window.frame.isPage || window.rendering.hasCallbacks());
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
  const names = [path.length > 0 && `iframe ${path.join('.')}`, frame.top.tab];
  return names.filter(Boolean).join(' in ');
}

/**
 * Where the page has got to, the frames' documents, and the storage and cookies that other windows have touched.
 * @param {Frame} top
 */
function finalState(top) {
  /** @type {Record<string, string>} */
  const state = {
    ...require('../../../dom/js/cookies.js').finalState(),
    // A browser with several renderers knows the storage better than any of them.
    ...(renderer ? {} : require('../../../net/js/storage.js').finalState()),
  };
  for (const frame of top.everyFrame().filter(({ remote }) => !remote)) {
    for (const [part, text] of Object.entries(frame.window.ownFinalState())) {
      if (!frame.isMain) state[`${part} of ${nameOf(frame)}`] = text ?? '';
      else state[part] = (part === 'location' && text === top.firstUrl ? '' : text) ?? '';
    }
  }
  return state;
}

module.exports = { finalState, runFrame };
