'use strict';

// A frame's windows, and the objects by which scripts know them.
//
// Scripts know a frame by its *view*, which HTML calls a WindowProxy. A frame has one for each origin that looks at it.
// For its document's origin, the view is the window's global object itself. For any other it is a stand-in from
// `cross_origin.js`. No object passes between origins, so no script can tell that there are several. When a frame
// gets a new window, its views keep their identities and change their contents.

const { createWindow } = require('native:iframes');
const { renderer } = require('native:sites');
const { partitionFor } = require('./origins.js');
const { everyFrame } = require('./tree.js');

/** @import { Frame, FrameWindow } from 'native:iframes' */
/** @import { Origin } from './origins.js' */

/** @type {WeakMap<object, Frame>} */
const framesByView = new WeakMap();

/** @type {(frame: Frame, origin: Origin, view: object) => object} */
function remember(frame, origin, view) {
  frame.views.set(origin, view);
  framesByView.set(view, frame);
  return view;
}

/** @type {(frame: Frame, observer: FrameWindow) => object} */
function viewFor(frame, observer) {
  return frame.views.get(observer.origin) ?? remember(frame, observer.origin, observer.standInFor(frame));
}

/** @type {(frame: Frame, window: FrameWindow, origin: Origin) => void} */
function enterWindow(frame, window, origin) {
  Object.assign(frame, { window, remote: undefined });
  remember(frame, origin, window.global);
  window.join(frame, origin);
}

/** @type {(frame: Frame, origin: Origin) => void} */
function openWindow(frame, origin) {
  const ancestors = frame.ancestors().map(({ window }) => window.origin);
  const own = { text: origin.text, partition: partitionFor(origin, ancestors) };
  enterWindow(frame, createWindow(own, frame.views.get(origin), frame.isMain && !renderer), origin);
}

/**
 * Ends the window, whose document has been unloaded. Its view becomes a stand-in, unless the `next` window here has
 * the same origin. No script may be running.
 * @type {(frame: Frame, next?: Origin) => void}
 */
function vacateWindow(frame, next = undefined) {
  const old = frame.window;
  // A stand-in keeps the realm that made it alive, so the parent makes it if it can.
  const observer = frame.parent?.window.origin === old.origin ? frame.parent.window : old;
  old.end();
  old.vacate(next === old.origin ? {} : observer.standInFor(frame));
}

/** @type {(frame: Frame, origin: Origin) => void} */
function replaceWindow(frame, origin) {
  const old = frame.window.origin;
  if (!frame.remote) vacateWindow(frame, origin);
  openWindow(frame, origin);
  forgetIfGone(old);
}

/**
 * The views for an opaque origin would keep its realms alive after its last window has ended.
 * @param {Origin} origin
 */
function forgetIfGone(origin) {
  const frames = origin.text === 'null' ? everyFrame() : [];
  if (frames.every(({ window }) => window.origin !== origin)) for (const { views } of frames) views.delete(origin);
}

module.exports = {
  enterWindow,
  forgetIfGone,
  frameOf: (/** @type {any} */ view) => framesByView.get(view),
  openWindow,
  replaceWindow,
  vacateWindow,
  viewFor,
};
