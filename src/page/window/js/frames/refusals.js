'use strict';

// The navigations that Chromium makes, or may make, and renderloop does not.

const { noteUnsupported } = require('native:engine');
const { fail, warn } = require('native:page');
const { isOutOfReach } = require('./origins.js');

/** @import { Frame } from 'native:iframes' */
/** @import { Request } from './navigation.js' */

/** For each frame. A page that reloads itself would never end. */
const MAX_NAVIGATIONS = 1000;

const placeOf = (/** @type {Frame} */ frame) => (frame.isPage ? 'a page' : frame.parent ? 'an iframe' : 'a pop-up');

/** @type {(url: string, what: string) => string} */
const noteRefusal = (url, what) =>
  noteUnsupported(`renderloop does not support ${what}, so ${url.slice(0, 200)} was not loaded.`);

/**
 * The page itself can do without leaving. One that is left with an empty frame fails.
 * @type {(frame: Frame, url: string, what: string) => void}
 */
function refuse(frame, url, what) {
  (frame.isPage ? warn : fail)(noteRefusal(url, what));
}

/** @type {(frame: Frame, request: Request) => string | undefined} */
function obstacleTo(frame, { url, history, entry = frame.history.current }) {
  const scheme = /^(?:about|blob|data|https?):/.test(url) ? undefined : /^[^:]*:/.exec(url)?.[0];
  if (scheme !== undefined) return `${scheme} URLs`;
  if (isOutOfReach(url)) return `${placeOf(frame)} from another site without --site or --tabs`;
  if ((history === 'reload' || history === 'traverse') && entry.isPosted) {
    return "loading the answer to a form's POST again, for which Chromium asks the user";
  }
  return frame.parent === null && url.startsWith('data:') ? `a data: URL in ${placeOf(frame)}` : undefined;
}

/**
 * Refuses the request if need be, and says whether it did.
 * @type {(frame: Frame, request: Request) => boolean}
 */
function isRefused(frame, request) {
  if (frame.navigationCount >= MAX_NAVIGATIONS) {
    fail(noteRefusal(request.url, `more than ${MAX_NAVIGATIONS} navigations of ${placeOf(frame)}`));
    return true;
  }
  const obstacle = obstacleTo(frame, request);
  if (obstacle !== undefined) refuse(frame, request.url, obstacle);
  return obstacle !== undefined;
}

module.exports = { isRefused, noteRefusal, placeOf, refuse };
