'use strict';

// `window.open`: https://html.spec.whatwg.org/#window-open-steps. A pop-up starts on its opener's loop.

const { callingWindow } = require('native:iframes');
const own = require('./frame_window.js');

/** A name, and perhaps a value after the first `=`. White space and more `=` may stand between them. */
const FEATURE = /([^\t\n\f\r =,]+)(?:[\t\n\f\r ]*=[\t\n\f\r =]*([^\t\n\f\r =,]*))?/g;

/**
 * The names of the features that are switched on. The last mention of each counts.
 * @param {string} features
 */
function switchedOn(features) {
  const names = new Set();
  for (const [, name, value = ''] of features.toLowerCase().matchAll(FEATURE)) {
    if (['', 'yes', 'true'].includes(value) || parseInt(value, 10)) names.add(name);
    else names.delete(name);
  }
  return names;
}

/** @type {(address: string, target: string, features: string) => object | null} */
function open(address, target, features) {
  if (own.hasEnded) return null;
  const caller = callingWindow();
  const url = address === '' ? 'about:blank' : caller.resolveUrl(address);
  if (url === undefined) {
    throw own.error(
      'SyntaxError',
      `Failed to execute 'open' on 'Window': Unable to open a window with invalid URL '${address}'.`,
    );
  }
  const on = switchedOn(features);
  const hidesReferrer = on.has('noreferrer');
  const hasOpener = !hidesReferrer && !on.has('noopener');
  const chosen = own.frame.targets.choose(own.frame, target || '_blank', url, hasOpener);
  if (chosen === undefined) return null;
  const { frame, isNew } = chosen;
  if (isNew && /^about:blank(?:$|[?#])/.test(url)) frame.window.showBlank(url, own);
  else if (address !== '') {
    const history = isNew ? 'replace' : 'push';
    const referrerPolicy = hidesReferrer ? 'no-referrer' : undefined;
    frame.navigation.navigate(frame, { url, history, referrerPolicy, initiator: caller.describe() });
  }
  if (/^_(?:self|parent|top)$/i.test(target)) return own.viewOf(frame);
  if (hasOpener && !isNew) frame.setOpener(own.frame);
  return hasOpener ? own.viewOf(frame) : null;
}

module.exports = { open };
