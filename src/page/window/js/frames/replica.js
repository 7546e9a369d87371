'use strict';

// Keeps this renderer's tree of frames in step with the browser's. Only a renderer that is one of several loads it.
//
// A frame's *owner* is the renderer that has its document. It publishes the frame's state, and the browser passes that
// on to the other renderers of the frame's group, where the frame is *remote* and follows it.

const { report, siteOf } = require('native:sites');
const { watchListeners } = require('../../../../web/js/listeners.js');
const { SessionHistory } = require('../session_history.js');
const { Frame } = require('./frame.js');
const { OWN_SITE, newOpaqueOrigin, originFor } = require('./origins.js');
const { RemoteWindow } = require('./remote_window.js');
const tree = require('./tree.js');
const { forgetIfGone, replaceWindow, vacateWindow } = require('./views.js');

/** @import { Frame as AnyFrame } from 'native:iframes' */
/** @import { FrameInfo, FrameState } from 'native:sites' */

const LAST_EVENTS = ['beforeunload', 'pagehide', 'visibilitychange', 'unload'];

/** @type {WeakMap<AnyFrame, string>} What the browser last heard from here of each frame. */
const published = new WeakMap();

// The browser closes a tab without waiting unless it knows of such a listener.
watchListeners((type) => LAST_EVENTS.includes(type) && tree.localFrames().forEach(publish));

/** @type {(frame: AnyFrame) => FrameState} */
function stateOf({ remote, name, elementName, history, window, opener, isClosing, historyLength }) {
  return (
    remote?.state ?? {
      name: name.toWellFormed(),
      elementName: elementName.toWellFormed(),
      url: history.current.url,
      origin: window.origin.text,
      opener: opener?.id ?? null,
      isClosing,
      historyLength,
      hearsUnload: LAST_EVENTS.some(window.listensFor),
    }
  );
}

/**
 * Tells the browser what has changed.
 * @param {AnyFrame} frame
 */
function publish(frame) {
  if (frame.remote || !frame.isAttached) return;
  const state = stateOf(frame);
  const text = JSON.stringify(state);
  if (published.get(frame) !== text) report({ Changed: { frame: frame.id, state } });
  published.set(frame, text);
}

/**
 * The browser keeps a frame's history, so that it outlives a renderer.
 * @param {AnyFrame} frame
 */
function watchHistory(frame) {
  frame.history.onChange = () => {
    require('./hand_over.js').publishHistory(frame);
    publish(frame);
  };
}

/**
 * Tells the browser of a frame that was made here.
 * @param {AnyFrame} frame
 */
function introduce(frame) {
  const { id, parent, tab, group } = frame;
  const place = { id, parent: parent?.id ?? null, tab, group: group.id };
  watchHistory(frame);
  report({ Created: { ...place, state: stateOf(frame), isHidden: false, isCrashed: false } });
}

/**
 * Adds frames that other renderers have made, unless their parents are gone.
 * @param {FrameInfo[]} infos
 */
function mirror(infos) {
  for (const { id, parent: parentId, tab, group, isHidden } of infos) {
    const parent = parentId === null ? null : tree.frameWithId(parentId);
    if (parent === undefined) continue;
    const frame = new Frame(id, parent, parent?.group ?? tree.groupWithId(group));
    tree.add(Object.assign(frame, { tab, isTabHidden: isHidden }));
  }
  // Only now, since an opener may come later in the list than its pop-up.
  for (const { id, state } of infos) {
    const frame = tree.frameWithId(id);
    if (frame !== undefined) follow(frame, state);
  }
}

/**
 * Takes over what the frame's owner says of it.
 * @type {(frame: AnyFrame, state: FrameState) => void}
 */
function follow(frame, state) {
  const remote = new RemoteWindow(frame.id, state);
  const [opener, isClosing] = [tree.frameWithId(state.opener) ?? null, frame.isClosing || state.isClosing];
  Object.assign(frame, { remote, window: remote, name: state.name, opener, isClosing });
  if (frame.element === null) frame.elementName = state.elementName;
  published.delete(frame);
}

/**
 * Lets go of a frame whose document has been unloaded, and whose next one is for another renderer.
 * @type {(frame: AnyFrame, next: { url: string, origin: string }) => void}
 */
function giveUp(frame, next) {
  const [{ origin }, state] = [frame.window, stateOf(frame)];
  vacateWindow(frame);
  Object.assign(frame, { pending: undefined, isAwaitingFirstDocument: false });
  // The next owner tells a remote parent when the loading has finished.
  if (frame.parent?.remote) frame.releaseParent = undefined;
  follow(frame, { ...state, ...next });
  forgetIfGone(origin);
}

/**
 * Becomes the owner of a remote frame, which has no window here yet.
 * @type {(frame: AnyFrame, entries: object[], currentId: number) => void}
 */
function adopt(frame, entries, currentId) {
  const { url, historyLength } = stateOf(frame);
  frame.history = new SessionHistory(url);
  watchHistory(frame);
  if (entries.length > 0) require('./hand_over.js').restoreHistory(frame, entries, currentId);
  frame.jointHistory = undefined;
  frame.lostSteps = Math.max(0, historyLength - frame.history.length);
  frame.hasCommitted = entries.length > 0 || frame.parent !== null;
}

/**
 * Gives an adopted frame a blank window, which the document that it last had can take over.
 * @param {AnyFrame} frame
 */
function showBlank(frame) {
  const { url } = stateOf(frame);
  const creator = { origin: newOpaqueOrigin(), url: '', baseUrl: 'about:blank' };
  replaceWindow(frame, siteOf(url) === OWN_SITE ? originFor(url, creator.origin, frame.sandbox) : creator.origin);
  frame.isAwaitingFirstDocument = true;
  frame.window.showBlank('about:blank', { describe: () => creator });
}

module.exports = { adopt, follow, giveUp, introduce, mirror, publish, showBlank, stateOf };
