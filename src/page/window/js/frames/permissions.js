'use strict';

// What an iframe's element lets its document do: https://w3c.github.io/webappsec-permissions-policy/.

const { noteUnsupported } = require('native:engine');
const { originOf, warn } = require('native:page');

/** @import { Frame, FrameWindow } from 'native:iframes' */
/** @typedef {Record<'allow' | 'allowfullscreen' | 'src', string | null>} Container The element's attributes. */

/**
 * Whether one word of an allowlist takes in the window `inner`.
 * @type {(word: string, inner: FrameWindow, outer: FrameWindow, src: string | null) => boolean}
 */
function admits(word, inner, outer, src) {
  const { text } = inner.origin;
  switch (word.toLowerCase()) {
    case '*':
      return true;
    case "'self'":
      return inner.origin === outer.origin;
    case "'src'":
      return text === 'null' || text === (src ? originOf(outer.resolveUrl(src) ?? '') : outer.origin.text);
    default:
      return text !== 'null' && text === originOf(word);
  }
}

/** @type {(frame: Frame, container: Container | undefined) => boolean} */
function allowsFullscreen({ parent, window }, container) {
  if (parent === null) return true;
  if (container === undefined) {
    warn(noteUnsupported('renderloop does not support document.fullscreenEnabled in a frame from another site'));
    return false;
  }
  if (!parent.window.allowsFullscreen()) return false;
  const directives = (container.allow ?? '').split(';').map((directive) => directive.trim().split(/\s+/));
  const allowlist = directives.find(([feature]) => feature === 'fullscreen')?.slice(1);
  if (allowlist === undefined) return container.allowfullscreen !== null || window.origin === parent.window.origin;
  return (allowlist.length > 0 ? allowlist : ["'src'"]).some((it) => admits(it, window, parent.window, container.src));
}

module.exports = { allowsFullscreen };
