'use strict';

// `location`, and the other ways in which a document asks to go somewhere: links and forms.

const { originOf, queueTask } = require('native:page');
const { URL } = require('../../../web/js/url.js');
const { INTERNAL, defineInterface, domError, requireInternal } = require('../../../web/js/webidl.js');
const { resolveUrl } = require('../../dom/js/resolve_url.js');
const { page } = require('../../dom/js/state.js');

/** @import { Request } from './frames/navigation.js' */

const history = () => require('./history.js');

/** A page is spared the tree of frames until it has a frame, or sets out for another document. */
const ownWindow = () => require('./frames/frame_window.js');

/** The window whose script is calling, on a page that has frames. */
const caller = () => page.frameWindow && require('native:iframes').callingWindow();

/** @type {(address: string) => string} */
function toUrl(address) {
  const url = (caller()?.resolveUrl ?? resolveUrl)(address);
  if (url === undefined) throw domError('SyntaxError', `'${address}' is not a valid URL.`);
  return url;
}

/**
 * Does what needs no tree of frames, and says whether that was all.
 * @type {(url: string, replace: boolean, isLink?: boolean) => boolean}
 */
function navigatesAlone(url, replace, isLink = false) {
  if (page.frameWindow) return false;
  if (url.startsWith('javascript:')) runScriptUrl(url);
  else if (history().isFragmentHere(url)) history().goToFragment(url, replace, isLink);
  else return false;
  return true;
}

/** @type {(url: string, replace?: boolean) => void} */
function navigate(url, replace = false) {
  if (!page.isActive || navigatesAlone(url, replace)) return;
  const { frame } = ownWindow();
  caller().setLocationOf(frame, url, replace ? 'replace' : 'push');
}

/**
 * The frame that a link or a form leads to, and what its navigation has in common for both.
 * @type {(url: string, target: string, rel: string) => [import('native:iframes').Frame | undefined, Request]}
 */
function aim(url, target, rel) {
  const { describe, frame } = ownWindow();
  const tokens = rel.toLowerCase().split(/[\t\n\f\r ]+/);
  const hidesReferrer = tokens.includes('noreferrer');
  const wantsOpener = target.toLowerCase() !== '_blank' || tokens.includes('opener');
  const hasOpener = wantsOpener && !hidesReferrer && !tokens.includes('noopener');
  const chosen = target === '' ? frame : frame.targets.choose(frame, target, url, hasOpener)?.frame;
  return [
    chosen,
    { url, history: 'push', referrerPolicy: hidesReferrer ? 'no-referrer' : undefined, initiator: describe() },
  ];
}

/** @type {typeof import('host:navigation').followLink} */
function followLink(address, target, rel) {
  const url = resolveUrl(address) ?? address;
  if (!page.isActive || (target === '' && navigatesAlone(url, false, true))) return;
  const [frame, request] = aim(url, target, rel);
  frame?.navigation.navigate(frame, { ...request, cause: 'link' });
}

/** @type {typeof import('host:navigation').submitForm} */
function submitForm(url, body, target, rel) {
  if (!page.isActive) return;
  const [frame, request] = aim(url, target, rel);
  frame?.navigation.plan(frame, { ...request, body, cause: 'form' }, ownWindow().frame);
}

/** @type {(url: string, done?: (result: unknown) => void) => void} */
function runScriptUrl(url, done = undefined) {
  const { evaluate, invoke } = require('native:engine');
  const code = url.slice('javascript:'.length).replace(/(?:%[\da-f]{2})+/gi, decodeURIComponent);
  queueTask(() => {
    const result = invoke(evaluate, undefined, '<javascript: URL>', code);
    done?.(result);
  }, 'script');
}

function reload() {
  if (!page.isActive) return;
  const { frame } = ownWindow();
  frame.navigation.reload(frame, false);
}

/** @type {(part: string, value: string) => string} */
function withPart(part, value) {
  return Object.assign(new URL(page.url), { [part]: part === 'hash' ? value || '#' : value }).toString();
}

class Location {
  static {
    for (const part of ['href', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
      Object.defineProperty(this.prototype, part, {
        get: () => /** @type {any} */ (new URL(page.url))[part],
        set(value) {
          const href = part === 'href' ? toUrl(`${value}`) : withPart(part, `${value}`);
          if (part !== 'hash' || href !== page.url) navigate(href);
        },
        configurable: true,
      });
    }
  }

  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get origin() {
    return originOf(page.url);
  }

  get ancestorOrigins() {
    /** @type {string[]} */
    const origins = page.frameWindow?.frame.ancestors().map((/** @type {any} */ it) => it.window.origin.text) ?? [];
    const item = (/** @type {number} */ index) => origins[index] ?? null;
    return Object.defineProperties(origins, { item: { value: item }, contains: { value: origins.includes } });
  }

  /** @param {string} url */
  assign(url) {
    navigate(toUrl(`${url}`));
  }

  /** @param {string} url */
  replace(url) {
    navigate(toUrl(`${url}`), true);
  }

  reload() {
    reload();
  }

  toString() {
    return page.url;
  }
}
defineInterface(Location);

module.exports = { Location, followLink, location: new Location(INTERNAL), reload, runScriptUrl, submitForm };
