'use strict';

/** @import { Node } from 'native:dom' */

/** What the modules of one window share. It is all that a script costs until it touches the DOM. */
const page = {
  /** What messages call the page's file. */
  name: '',
  /** `window.name`, until the window's frame keeps that. */
  windowName: '',
  url: '',
  /** The one that it was loaded from. */
  firstUrl: '',
  encoding: 'UTF-8',
  contentType: 'text/html',
  referrer: '',
  viewport: { width: 800, height: 600 },
  /** Until its frame is removed, or gets another window. */
  isActive: true,
  /** A sandbox can forbid these two. */
  runsScripts: true,
  submitsForms: true,
  /** How it was reached: `navigate`, `reload` or `back_forward`. */
  navigationType: 'navigate',
  /** Whether its `load` and `pageshow` are over. */
  hasLoaded: false,
  /** Whether its loading was cut short, so that it is parsed no further and gets no `load`. */
  isStopped: false,
  /** @type {any} The window's part in the tree of frames, once the page has needed that. */
  frameWindow: undefined,
  readyState: 'loading',
  hidden: false,
  closed: false,
  /** @type {Record<string, number>} When each step of loading was reached, by its name in `performance.timing`. */
  milestones: {},
  /** Whether the document changed since it was last rendered. */
  dirty: false,
  /** @type {Node | undefined} Made when first needed, by `pageDocument`. */
  document: undefined,
  /** @type {string | undefined} The text of a program that is one script rather than a page. */
  program: undefined,
  /** @type {string | undefined} In a compared run, the markup of such a program's document when it was made. */
  blankMarkup: undefined,
  /** @type {Node | 'program' | null} */
  currentScript: null,
  /** @type {Node | null} */
  focused: null,
  /** @type {Node | null} Where Tab goes on from while nothing has the focus. */
  focusStart: null,
  /** @type {Node[]} The element under the mouse, then its ancestors. */
  hovered: [],
  /** @type {Node[]} The element that the mouse's button is down on, then its ancestors. */
  pressed: [],
  /** Whether the focus was last moved by a click, with no key since. */
  usedMouseLast: false,
  /** The fragment that the page last went to, which `pushState` leaves as it is. */
  fragment: '',
};

module.exports = { page };
