'use strict';

// The user's `navigate`, `reload`, `back` and `forward`.

const { fail } = require('native:page');
const { URL } = require('../../../web/js/url.js');
const { frame } = require('./frames/frame_window.js');

/** @type {(action: string, distance: number) => void} */
function traverse(action, distance) {
  if (!frame.traverse(distance)) fail(`input \`${action}\`: the history has no such entry`);
}

/** @param {string} address */
function navigate(address) {
  if (URL.canParse(address, frame.firstUrl)) frame.visit(`${new URL(address, frame.firstUrl)}`);
  else fail(`input \`navigate ${address}\`: that is not a URL`);
}

module.exports = {
  back: () => traverse('back', -1),
  forward: () => traverse('forward', 1),
  navigate,
  reload: () => frame.reload(true),
};
