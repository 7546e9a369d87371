'use strict';

// `window.open`: https://html.spec.whatwg.org/#window-open-steps. A pop-up starts on its opener's loop.

const { noteUnsupported } = require('native:engine');
const { callingWindow } = require('native:iframes');
const { warn } = require('native:page');
const own = require('./frame_window.js');

/** @type {(address: string, reason: string) => null} */
function block(address, reason) {
  warn(noteUnsupported(`open(${JSON.stringify(address)}) was blocked: renderloop does not support ${reason}`));
  return null;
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
  const hasOpener = !/\bno(?:opener|referrer)\b(?!\s*=\s*(?:0|no|false))/i.test(features);
  const name = target === '' || target.toLowerCase() === '_blank' ? '' : target;
  const existing = name === '' ? undefined : own.frame.find(name);
  if (existing !== undefined) {
    if (address !== '') caller.send(existing, url, 'push');
    return hasOpener ? own.viewOf(existing) : null;
  }
  const refusal = own.frame.whyNoPopup(url);
  if (refusal !== undefined) return block(address, refusal);
  const popup = own.frame.createPopup(name, hasOpener);
  if (popup === undefined) return null;
  if (/^about:blank(?:$|[?#])/.test(url)) popup.window.showBlank(url, own);
  else caller.send(popup, url, 'replace');
  return hasOpener ? own.viewOf(popup) : null;
}

module.exports = { open };
