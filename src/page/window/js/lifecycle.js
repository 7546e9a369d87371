'use strict';

// Hiding, showing and closing the page.

const { quit } = require('native:page');
const { announce } = require('../../dom/js/loader/loading.js');
const { page } = require('../../dom/js/state.js');

/** @param {boolean} hidden */
function setHidden(hidden) {
  if (page.hidden === hidden) return;
  page.hidden = hidden;
  announce('visibilitychange');
}

/** The page's last events. Nobody is there to answer a prompt, so `beforeunload` cannot keep the page open. */
function closePage() {
  announce('beforeunload');
  setHidden(true);
  announce('pagehide');
  announce('unload');
}

/** `window.close()`: the current task still runs to its end. */
function close() {
  page.closed = true;
  quit();
}

module.exports = { close, closePage, setHidden };
