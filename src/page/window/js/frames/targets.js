'use strict';

// Which frame a `target` means, whether a document may send that one elsewhere, and the pop-up that is made if it means
// none: https://html.spec.whatwg.org/#the-rules-for-choosing-a-navigable. The permissions are Chromium's.

const { warn } = require('native:page');
const { renderer, siteOf } = require('native:sites');
const { Frame } = require('./frame.js');
const { NO_SANDBOX, OWN_SITE, PAGE_ORIGIN, isOutOfReach } = require('./origins.js');
const tree = require('./tree.js');

/** @import { Frame as AnyFrame } from 'native:iframes' */

let popupCount = 0;

/** No two renderers of a run give the same name. */
function nameOfNewPopup() {
  const number = renderer?.generation ? `${renderer.generation}.${++popupCount}` : ++popupCount;
  return `pop-up ${number}${OWN_SITE === siteOf(PAGE_ORIGIN.text) ? '' : ` of ${OWN_SITE}`}`;
}

/** @type {(source: AnyFrame, target: AnyFrame) => boolean} */
function sandboxLetsNavigate(source, target) {
  const { sandbox } = source;
  if (!sandbox.isSet || target.ancestors().includes(source)) return true;
  if (target.parent !== null) return false;
  if (target !== source.top) return sandbox.freesPopups || (sandbox.allowsPopups && target.opener === source);
  return sandbox.navigatesTop || (sandbox.navigatesTopForUser && source.window.isActivated());
}

/** @type {(source: AnyFrame, target: AnyFrame) => boolean} */
function mayNavigate(source, target) {
  if (source === target) return true;
  if (!sandboxLetsNavigate(source, target)) return false;
  const isOurs = (/** @type {AnyFrame} */ { window }) => window.origin === source.window.origin;
  const isInOurs = (/** @type {AnyFrame | null} */ it) => it !== null && [it, ...it.ancestors()].some(isOurs);
  if (isInOurs(target)) return true;
  return target.parent === null && (target === source.top || target === source.opener || isInOurs(target.opener));
}

/**
 * Nothing, if the target means a new tab.
 * @type {(source: AnyFrame, target: string) => AnyFrame | undefined}
 */
function find(source, target) {
  switch (target.toLowerCase()) {
    case '':
    case '_self':
      return source;
    case '_parent':
      return source.parent ?? source;
    case '_top':
      return source.top;
    case '_blank':
      return undefined;
  }
  /** @param {AnyFrame} it */
  const isIt = (it) => it.name === target && !it.top.isClosing && it.group === source.group && mayNavigate(source, it);
  return source.subtree().find(isIt) ?? source.top.subtree().find(isIt) ?? tree.everyFrame().find(isIt);
}

/** @param {string} url */
function whyNoPopup(url) {
  if (url.startsWith('data:')) return 'a data: URL in a pop-up';
  return isOutOfReach(url) ? 'a pop-up from another site without --site or --tabs' : undefined;
}

/** @type {(source: AnyFrame, target: string, url: string, hasOpener: boolean) => AnyFrame | undefined} */
function createPopup(source, target, url, hasOpener) {
  const { sandbox } = source;
  if (!sandbox.allowsPopups) return void warn(`a pop-up for ${url} was blocked: the sandbox lacks allow-popups`);
  const refusal = whyNoPopup(url);
  if (refusal !== undefined) return void warn(require('./refusals.js').noteRefusal(url, refusal));
  const id = tree.newId();
  const popup = Object.assign(new Frame(id, null, hasOpener ? source.group : tree.groupWithId(id)), {
    name: target.toLowerCase() === '_blank' ? '' : target,
    opener: hasOpener ? source : null,
    tab: nameOfNewPopup(),
    sandbox: sandbox.freesPopups ? NO_SANDBOX : sandbox,
  });
  if (!source.open(popup)) return undefined;
  if (hasOpener) source.window.copySessionTo(popup.tab);
  return popup;
}

/**
 * Nothing, if the document may neither navigate the frame nor open one.
 * @type {(source: AnyFrame, target: string, url: string, hasOpener: boolean) => { frame: AnyFrame, isNew: boolean } | undefined}
 */
function choose(source, target, url, hasOpener) {
  const found = find(source, target);
  if (found && !mayNavigate(source, found)) return void warn(`a frame may not navigate its ${target} to ${url}`);
  const frame = found ?? createPopup(source, target, url, hasOpener);
  return frame && { frame, isNew: found === undefined };
}

module.exports = { choose, mayNavigate };
