'use strict';

// Hiding, showing and closing the page.

const { isMainWindow, quit } = require('native:page');
const { announce } = require('../../dom/js/loader/loading.js');
const { page } = require('../../dom/js/state.js');

/** @param {boolean} hidden */
function setOwnHidden(hidden) {
  if (page.hidden === hidden) return;
  page.hidden = hidden;
  announce('visibilitychange');
}

/**
 * The top window and those of its frames, in tree order.
 * @returns {{ announce: typeof announce, setHidden: typeof setOwnHidden }[]}
 */
function allWindows() {
  const frames = page.frameWindow?.frame.subtree();
  return frames?.map((/** @type {any} */ { window }) => window) ?? [{ announce, setHidden: setOwnHidden }];
}

/** @param {boolean} hidden */
function setHidden(hidden) {
  for (const window of allWindows()) window.setHidden(hidden);
}

/**
 * The last events of a tab that is closed. Nobody is there to answer a prompt, so `beforeunload` cannot keep it open.
 * @param {typeof allWindows} windows Asked at each step, since a listener may remove a frame.
 */
function fireLastEvents(windows) {
  for (const window of windows()) window.announce('beforeunload');
  for (const window of windows()) window.setHidden(true);
  for (const window of windows()) {
    window.announce('pagehide');
    window.announce('unload');
  }
}

/** `window.close()`: the current task still runs to its end. An iframe cannot be closed. */
function close() {
  if (!isMainWindow) return page.frameWindow.frame.close();
  page.closed = true;
  quit();
}

module.exports = { close, closePage: () => fireLastEvents(allWindows), fireLastEvents, setHidden, setOwnHidden };
