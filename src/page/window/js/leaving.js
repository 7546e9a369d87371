'use strict';

// Where Chromium would do more for a document that is left than renderloop does.

const { peekState } = require('native:dom');
const { isCompared, noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { listenersOf } = require('../../../web/js/listeners.js');
const { page } = require('../../dom/js/state.js');

/** Fires `beforeunload`. Chromium lets it prompt only a user who has clicked or typed, and nobody is there to answer. */
function announceLeaving() {
  if (listenersOf(globalThis, 'beforeunload').length === 0) return;
  const asksToStay = require('../../dom/js/loader/page_events.js').fireBeforeUnload();
  if (asksToStay && require('../../js/user_activation.js').present().hasBeenActive) {
    warn(noteUnsupported("the prompt of a 'beforeunload' listener was answered with Leave"));
  }
}

function hasChangedFields() {
  if (page.document === undefined) return false;
  const states = require('../../dom/js/selectors.js').select(page.document, 'input, option, textarea').map(peekState);
  return states.some((state) => (state?.value ?? state?.checked ?? state?.selected) !== undefined);
}

/** What a return to this document could find in Chromium, and would not here. */
function whatChromiumKeeps() {
  if (hasChangedFields()) return 'where Chromium restores its form fields';
  const mayBeCached = isCompared && !page.frameWindow.frame.parent && listenersOf(globalThis, 'unload').length === 0;
  return mayBeCached ? 'where Chromium may have kept it in its back/forward cache' : undefined;
}

module.exports = { announceLeaving, whatChromiumKeeps };
