'use strict';

// The document's part of a frame, as in https://html.spec.whatwg.org/#update-the-rendering.
// Style, layout and paint compute nothing here. They are steps in the trace, taken when a browser would take them.

const { requestFrame, requestPaint, traceStep } = require('native:page');
const { setRenderingSteps } = require('../../js/frames.js');
const { page } = require('./state.js');

/** @typedef {(time: number) => void} Step */

/** @typedef {'input' | 'autofocus' | 'events' | 'animations' | 'commit'} Stage */

/** @type {Record<Stage, Set<Step>>} */
const upcoming = {
  input: new Set(),
  autofocus: new Set(),
  events: new Set(),
  animations: new Set(),
  commit: new Set(),
};

/** @type {(stage: Stage, time: number) => void} */
function runStage(stage, time) {
  const steps = upcoming[stage];
  if (steps.size === 0) return;
  upcoming[stage] = new Set();
  for (const step of steps) step(time);
}

/** @type {(stage: Stage, step: Step) => void} */
function inNextFrame(stage, step) {
  upcoming[stage].add(step);
  requestFrame();
}

function markDirty() {
  if (page.dirty) return;
  page.dirty = true;
  requestPaint();
}

/** A script that measures an element makes the browser do the first two steps at once. */
function forceLayout() {
  if (page.dirty) for (const name of ['style', 'layout']) traceStep(name, () => {});
}

function applyAutofocus() {
  const { query } = require('./selectors.js');
  const element = page.document && query(page.document, '[autofocus]');
  if (element) inNextFrame('autofocus', () => page.focused ?? require('./focus.js').focus(element));
}

setRenderingSteps({
  beforeCallbacks(time) {
    runStage('input', time);
    runStage('autofocus', time);
    runStage('events', time);
    runStage('animations', time);
  },
  afterCallbacks(time) {
    if (page.dirty) for (const name of ['style', 'layout', 'paint']) traceStep(name, () => {});
    const mayHaveLostFocus = page.dirty && page.focused !== null;
    page.dirty = false;
    if (mayHaveLostFocus) require('./focus.js').dropLostFocus();
    runStage('commit', time);
  },
});

module.exports = { applyAutofocus, forceLayout, inNextFrame, markDirty };
