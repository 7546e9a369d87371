'use strict';

// What a document and a storage area ask of the tree of frames.

const { renderer } = require('native:sites');
const window = require('../../window/js/frames/frame_window.js');

/** @type {typeof import('host:frames')} */
const service = {
  createFrame: (element) => window.frame.createChild(element),
  send: window.send,
  viewOf: window.viewOf,
  documentOf: (frame) => (frame.window.origin === window.origin ? frame.window.document() : null),
  showBlank(frame, url) {
    frame.isAwaitingFirstDocument = false;
    frame.window.showBlank(url, window);
    frame.announceLoad();
  },
  tab: () => window.frame.top.tab,
  mayBeReplaced: renderer !== undefined,
  announceStorageChange: window.announceStorageChange,
};

module.exports = service;
