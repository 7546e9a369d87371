'use strict';

// Carries out the orders of a browser that has several renderers. This runs in the first window, which shows nothing.

const { fail, requestPaint, url: firstUrl } = require('native:page');
const { unpack } = require('native:ports');
const { page } = require('../../../dom/js/state.js');
const { fireLastEvents } = require('../lifecycle.js');
const { importRequest } = require('./hand_over.js');
const { originNamed } = require('./origins.js');
const { sendWaitingMessages } = require('./remote_window.js');

page.firstUrl = firstUrl;
require('./frame_window.js');
const replica = require('./replica.js');
const { frameWithId, localFrames } = require('./tree.js');

/** @import { Frame } from 'native:iframes' */
/** @import { Packed } from 'native:ports' */
/** @import { Destination, FrameInfo } from 'native:sites' */

const navigation = () => require('./navigation.js');
const read = (/** @type {Packed} */ packed) => /** @type {any} */ (unpack(packed)[0]);

/** @type {(frame: Frame, to: Destination) => void} */
function go(frame, to) {
  const toolbar = require('../toolbar.js');
  if (frame.remote) frame.remote.tell('TabRequest', { to });
  else if (typeof to === 'object') toolbar.navigate(to.Url, frame);
  else toolbar[/** @type {'reload'} */ (to.toLowerCase())](frame);
}

/** @type {(top: Frame, isHidden: boolean) => void} */
function setHidden(top, isHidden) {
  top.isTabHidden = isHidden;
  for (const { window } of top.subtree().filter((frame) => !frame.remote)) {
    window.throttleTimers(isHidden);
    window.setHidden(isHidden);
  }
  if (!isHidden) requestPaint();
}

/** @param {() => Frame[]} frames */
function announceClosing(frames) {
  for (const frame of frames()) frame.isUnloading = true;
  fireLastEvents(() => frames().map(({ window }) => window));
}

/** @type {Record<string, (frame: Frame, details: any) => void>} */
const relayed = {
  Navigate(frame, { request, size }) {
    frame.givenSize = size ?? frame.givenSize;
    navigation().navigate(frame, importRequest(frame, request));
  },

  Commit(frame, { request, content, size }) {
    frame.givenSize = size;
    navigation().arrive(frame, importRequest(frame, request), content);
  },

  ChildLoading(parent, { id, step }) {
    const child = frameWithId(id);
    if (child === undefined || parent.remote) return;
    if (step === 'started') child.delayParent();
    else if (step === 'loaded') child.announceLoad();
    else child.finishLoading();
  },

  TabRequest(frame, { to, distance, limit, ownDistance, step, opener, elementName, closes }) {
    if (to !== undefined) go(frame, to);
    if (distance !== undefined) frame.traversal.traverse(frame, distance, limit);
    if (ownDistance !== undefined) frame.traversal.moveOwn(frame, ownDistance);
    if (step !== undefined) frame.traversal.addStep(frame, step);
    if (opener !== undefined) frame.setOpener(frameWithId(opener) ?? null);
    if (elementName !== undefined) frame.renameElement(elementName);
    if (closes) frame.close();
  },
};

/** @type {Record<string, (frame: Frame, order: any, values: Packed[]) => void>} */
const orders = {
  /** @type {(frame: Frame, info: FrameInfo) => void} */
  UpdateFrame(frame, info) {
    if (frame.remote) replica.follow(frame, info.state);
    if (frame.remote && info.isCrashed && !frame.parent?.remote) frame.finishLoading();
    if (frame.parent === null && info.isHidden !== frame.isTabHidden) setHidden(frame, info.isHidden);
  },

  Detach(frame) {
    frame.detach();
    sendWaitingMessages();
  },

  CloseTab(frame) {
    announceClosing(() => frame.subtree());
    frame.detach(true);
    sendWaitingMessages();
  },

  FirstPage: (frame) => navigation().showFirstPage(frame),
  Go: (frame, { to }) => go(frame, to),
  Relay: (frame, { purpose }, [details]) => relayed[purpose](frame, read(details)),
};

/** @type {(order: any) => boolean} */
const bringsDocument = (order) => order.FirstPage !== undefined || order.Relay?.purpose === 'Commit';

/** @type {(order: any, values: Packed[], adoption: [Packed[], number] | undefined) => void} */
function carryOut(order, values, adoption) {
  if (order.AddFrames) return replica.mirror(order.AddFrames);
  const [[kind, details]] = Object.entries(order);
  // It may have been removed here while the order was on its way.
  const frame = frameWithId(details.frame ?? details.id);
  if (frame === undefined) return;
  if (adoption) replica.adopt(frame, adoption[0].map(read), adoption[1]);
  if (adoption && !bringsDocument(order)) replica.showBlank(frame);
  orders[kind](frame, details, values);
}

/** @type {(id: number, values: Packed[]) => void} */
function receiveMessage(id, [details, packed]) {
  const [frame, { wanted, source, origin }] = [frameWithId(id), read(details)];
  const sender = { origin: originNamed(origin), frame: frameWithId(source) };
  if (frame && !frame.remote) frame.window.deliverMessage({ packed, wanted, sender });
}

/** @type {(id: number, action: import('../input.js').Action) => void} */
function performInput(id, action) {
  const frame = frameWithId(id);
  if (frame && !frame.remote) frame.window.performInput(action);
  else fail(`input \`${action.kind}\` was dropped: its tab was moving to another renderer`);
}

module.exports = { carryOut, closePage: () => announceClosing(localFrames), performInput, receiveMessage };
