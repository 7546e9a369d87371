'use strict';

// The user's `navigate`, `reload`, `back` and `forward`.

const { fail } = require('native:page');
const { URL } = require('../../../web/js/url.js');
const { frame: mainFrame } = require('./frames/frame_window.js');

/** @type {(frame: typeof mainFrame, action: string, distance: number) => void} */
function traverse(frame, action, distance) {
  if (!frame.traversal.traverse(frame, distance)) fail(`input \`${action}\`: the history has no such entry`);
}

/** @param {string} address */
function navigate(address, frame = mainFrame) {
  if (URL.canParse(address, frame.firstUrl)) frame.navigation.visit(frame, `${new URL(address, frame.firstUrl)}`);
  else fail(`input \`navigate ${address}\`: that is not a URL`);
}

module.exports = {
  back: (frame = mainFrame) => traverse(frame, 'back', -1),
  forward: (frame = mainFrame) => traverse(frame, 'forward', 1),
  navigate,
  reload: (frame = mainFrame) => frame.navigation.reload(frame, true),
};
