'use strict';

// `window.open`: https://html.spec.whatwg.org/#window-open-steps. A pop-up starts on its opener's loop.

const { callingWindow } = require('native:iframes');
const own = require('./frame_window.js');

/** A name, and perhaps a value after the first `=`. White space and more `=` may stand between them. */
const FEATURE = /([^\t\n\f\r =,]+)(?:[\t\n\f\r ]*=[\t\n\f\r =]*([^\t\n\f\r =,]*))?/g;

/**
 * Whether each feature that is mentioned is switched on. The last mention counts.
 * @param {string} features
 */
function parseFeatures(features) {
  /** @type {Map<string, boolean>} */
  const switches = new Map();
  for (const [, name, value = ''] of features.toLowerCase().matchAll(FEATURE)) {
    switches.set(name, ['', 'yes', 'true'].includes(value) || !!parseInt(value, 10));
  }
  return switches;
}

/**
 * Whether the features ask for a tab, and not for a bare window.
 * @param {Map<string, boolean>} on
 */
function wantsBars(on) {
  if (on.has('popup')) return !on.get('popup');
  if (on.keys().every((name) => name === 'noopener' || name === 'noreferrer')) return true;
  const hasAddress = on.get('location') || on.get('toolbar');
  return !!hasAddress && on.get('resizable') !== false && ['menubar', 'scrollbars', 'status'].every((it) => on.get(it));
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
  const on = parseFeatures(features);
  const hidesReferrer = on.get('noreferrer');
  const hasOpener = !hidesReferrer && !on.get('noopener');
  const chosen = own.frame.targets.choose(own.frame, target || '_blank', url, hasOpener);
  if (chosen === undefined) return null;
  const { frame, isNew } = chosen;
  if (isNew && hasOpener) frame.hasBars = wantsBars(on);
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
