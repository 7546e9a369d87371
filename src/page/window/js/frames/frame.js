'use strict';

// The tree of frames. A frame is a place that shows one document after another, each in a window. The page's own is the
// main frame, and each pop-up is the top of one more tree.
//
// This module and those that it requires load only in the first window's realm. They serve all the others, also after
// that window has ended. What has to happen inside a window's own realm is in `frame_window.js`.
//
// Scripts know a frame by its *view*, which HTML calls a WindowProxy. A frame has one for each origin that looks at it.
// For its document's origin, the view is the window's global object itself. For any other it is a stand-in from
// `cross_origin.js`. No object passes between origins, so no script can tell that there are several. When a frame
// gets a new window, its views keep their identities and change their contents.

const { getAttribute } = require('native:dom');
const { noteUnsupported } = require('native:engine');
const { createWindow } = require('native:iframes');
const { fail, warn } = require('native:page');
const { SessionHistory, firstHistory } = require('../session_history.js');
const { NO_SANDBOX, PAGE_ORIGIN, isOnPagesSite, originFor, sandboxFor } = require('./origins.js');

/** @import { Node } from 'native:dom' */
/** @import { FrameWindow } from 'native:iframes' */
/** @import { Request } from './navigation.js' */
/** @import { Origin, Sandbox } from './origins.js' */

/** Chromium's limit for one page. */
const MAX_FRAMES = 1000;
let frameCount = 0;

/** @type {WeakMap<object, Frame>} */
const framesByView = new WeakMap();

/** @type {Frame[]} The main frame, then the pop-ups that are open. */
const tops = [];
let lastTab = 0;

const navigation = () => require('./navigation.js');

class Frame {
  /** @type {Frame[]} In the order of their making, which need not be that of their elements. */
  children = [];
  /** @type {Frame} */
  top = this;
  /** For a top frame: 0 if it is the main one, and from 1 for a pop-up. */
  tab = 0;
  /** @type {Frame | null} */
  opener = null;
  /** A pop-up counts as closed from the moment that it is asked to close. */
  isClosing = false;
  name = '';
  isAttached = true;
  /** Whether its document is being told that it is left. It can then neither navigate nor get new frames. */
  isUnloading = false;
  /** Whether it still has the blank document that stands in until the first one arrives. */
  isAwaitingFirstDocument = false;
  /** @type {Request | undefined} The navigation that is under way. */
  pending;
  /** How many have been started. */
  navigationCount = 0;
  /** Whether one has brought it a document. */
  hasCommitted = false;
  history = new SessionHistory('about:blank');
  /** @type {((atOnce?: boolean) => void) | undefined} Lets the parent's `load` fire. */
  #releaseParent;
  /** For a top frame: how many entries its tab's history has besides its own. */
  historyOfChildren = 0;
  /** @type {Map<Origin, object>} */
  #views = new Map();

  /**
   * @param {Frame | null} parent
   * @param {Node | null} element
   * @param {FrameWindow} window
   * @param {Origin} origin
   * @param {Sandbox} sandbox
   */
  constructor(parent, element, window, origin, sandbox) {
    this.parent = parent;
    if (parent !== null) this.top = parent.top;
    this.element = element;
    this.sandbox = sandbox;
    this.window = window;
    this.#enter(window, origin);
  }

  /** @param {FrameWindow} window */
  static createMain(window) {
    tops.push(Object.assign(new Frame(null, null, window, PAGE_ORIGIN, NO_SANDBOX), { history: firstHistory }));
  }

  get isMain() {
    return this === (tops[0] ?? this);
  }

  /** The URL of the run's first page. */
  get firstUrl() {
    return require('../../../dom/js/state.js').page.firstUrl;
  }

  /** Whether its documents are in a sandbox, or are an iframe's and have no origin. */
  get isConfined() {
    return this.sandbox !== NO_SANDBOX || (this.parent !== null && this.window.origin.text === 'null');
  }

  /**
   * Makes the frame of an element that has joined this frame's document.
   * @param {Node} element
   */
  createChild(element) {
    const child = this.#create(this, element, sandboxFor(getAttribute(element, 'sandbox'), this.sandbox));
    if (child === undefined) return undefined;
    child.name = getAttribute(element, 'name') ?? '';
    this.children.push(child);
    return child;
  }

  /** @param {string} url */
  whyNoPopup(url) {
    if (this.sandbox !== NO_SANDBOX) return 'a pop-up from a sandboxed iframe';
    if (url.startsWith('data:')) return 'a data: URL in a pop-up';
    if (isOnPagesSite(url) || url.startsWith('javascript:')) return undefined;
    return 'a pop-up from another site, which needs a renderer of its own';
  }

  /** @param {string} name */
  createPopup(name) {
    const popup = this.#create(null, null, this.sandbox);
    if (popup === undefined) return undefined;
    tops.push(Object.assign(popup, { name, opener: this, tab: ++lastTab }));
    this.window.copySessionTo(popup.tab);
    return popup;
  }

  /**
   * A frame that shows a blank document on this one's behalf.
   * @type {(parent: Frame | null, element: Node | null, sandbox: Sandbox) => Frame | undefined}
   */
  #create(parent, element, sandbox) {
    if (this.isUnloading) return undefined;
    if (frameCount >= MAX_FRAMES) {
      return void fail(
        noteUnsupported(`A page may have at most ${MAX_FRAMES} iframes and pop-ups, so one was not made.`),
      );
    }
    const origin = originFor('about:blank', this.window.origin, sandbox);
    const frame = new Frame(parent, element, createWindow(origin, undefined, false), origin, sandbox);
    frame.isAwaitingFirstDocument = true;
    frame.window.showBlank('about:blank', this.window);
    frameCount++;
    return frame;
  }

  /** @type {(window: FrameWindow, origin: Origin) => void} */
  #enter(window, origin) {
    this.window = window;
    this.#remember(origin, window.global);
    window.join(this, origin);
  }

  /** @type {(origin: Origin, view: object) => object} */
  #remember(origin, view) {
    this.#views.set(origin, view);
    framesByView.set(view, this);
    return view;
  }

  /**
   * What the scripts of `observer` get for this frame.
   * @param {FrameWindow} observer
   */
  viewFor(observer) {
    return this.#views.get(observer.origin) ?? this.#remember(observer.origin, observer.standInFor(this));
  }

  /**
   * The frame that `value` is a view of, if it is one.
   * @param {any} value
   */
  frameOf(value) {
    return framesByView.get(value);
  }

  /**
   * Ends the window, whose document has been unloaded, and makes a new one. No script may be running.
   * @param {Origin} origin
   */
  replaceWindow(origin) {
    const old = this.window;
    // A stand-in keeps the realm that made it alive, so the parent makes it if it can.
    const observer = this.parent?.window.origin === old.origin ? this.parent.window : old;
    old.end();
    old.vacate(origin === old.origin ? {} : observer.standInFor(this));
    this.#enter(createWindow(origin, this.#views.get(origin), this.isMain), origin);
    this.#forgetIfGone(old.origin);
  }

  /**
   * The views for an opaque origin would keep its realms alive after its last window has ended.
   * @param {Origin} origin
   */
  #forgetIfGone(origin) {
    const frames = origin.text === 'null' ? this.everyFrame() : [];
    if (frames.every(({ window }) => window.origin !== origin)) for (const frame of frames) frame.#views.delete(origin);
  }

  /**
   * This frame and all those inside it, in tree order.
   * @returns {Frame[]}
   */
  subtree() {
    const [found, waiting] = /** @type {Frame[][]} */ ([[], [this]]);
    for (let frame; (frame = waiting.pop());) {
      found.push(frame);
      waiting.push(...frame.children.toReversed());
    }
    return found;
  }

  /**
   * Those of all tabs.
   * @returns {Frame[]}
   */
  everyFrame() {
    return tops.flatMap((top) => top.subtree());
  }

  /**
   * The child that a window's property stands for, by its index or its name.
   * @param {string} key
   */
  childFor(key) {
    if (/^(?:0|[1-9]\d*)$/.test(key)) return this.children.at(+key);
    return key === '' ? undefined : this.children.find(({ name }) => name === key);
  }

  /**
   * The frame that a link's `target` means. If there is none, it means a new tab.
   * @param {string} target
   */
  find(target) {
    const keywords = { __proto__: null, '': this, _self: this, _parent: this.parent ?? this, _top: this.top };
    const isNamed = (/** @type {Frame} */ { name, top }) => name === target && !top.isClosing;
    const special = /** @type {Frame | undefined} */ (Reflect.get(keywords, target.toLowerCase()));
    return (
      special ?? this.subtree().find(isNamed) ?? this.top.subtree().find(isNamed) ?? this.everyFrame().find(isNamed)
    );
  }

  /**
   * The same for a link or a form, which cannot open a tab here.
   * @type {(target: string, url: string) => Frame | undefined}
   */
  findTarget(target, url) {
    const refuse = () => warn(require('./refusals.js').noteRefusal(url, 'a link or a form that opens a new tab'));
    return this.find(target) ?? void refuse();
  }

  /** @param {Request} request */
  navigate(request) {
    navigation().navigate(this, request);
  }

  /** @type {(request: Request, from: Frame) => void} */
  plan(request, from) {
    navigation().plan(this, request, from);
  }

  /** @param {boolean} [isByUser] */
  reload(isByUser = false) {
    navigation().reload(this, isByUser);
  }

  /** @param {number} distance */
  traverse(distance) {
    return navigation().traverse(this, distance);
  }

  /** @param {string} url */
  visit(url) {
    navigation().visit(this, url);
  }

  /** Holds back the `load` of the parent's document. */
  delayParent() {
    this.#releaseParent ??= this.parent?.window.delayLoad();
  }

  /** Call when a document has loaded, or will not. */
  finishLoading(atOnce = true) {
    if (this.pending !== undefined) return;
    const release = this.#releaseParent;
    this.#releaseParent = undefined;
    release?.(atOnce);
  }

  /** Fires `load` at the element. */
  announceLoad() {
    if (this.isAttached) this.parent?.window.fireLoadAt(/** @type {Node} */ (this.element));
  }

  /** Ends the document and the frames in it, which hear of that after it. Quietly, no script hears anything. */
  unload(isQuiet = false) {
    const wasUnloading = this.isUnloading;
    this.isUnloading = true;
    if (!wasUnloading && !isQuiet) this.window.announceUnload();
    for (const child of [...this.children]) child.detach(isQuiet);
    this.isUnloading = wasUnloading;
  }

  /** Fires `beforeunload` here and in the frames inside. */
  announceLeaving() {
    for (const frame of this.subtree()) {
      const wasUnloading = frame.isUnloading;
      frame.isUnloading = true;
      if (!wasUnloading) frame.window.announceLeaving();
      frame.isUnloading = wasUnloading;
    }
  }

  /** Closes a pop-up. Any other frame stays. */
  close() {
    if (this.tab === 0 || this.isClosing) return;
    this.isClosing = true;
    this.announceLeaving();
    this.window.askToClose(() => this.detach());
  }

  /** Ends a pop-up, or a frame whose element is leaving its document. */
  detach(isQuiet = false) {
    if (this.isAttached) this.unload(isQuiet);
    // A listener may have removed it meanwhile.
    if (!this.isAttached) return;
    this.isAttached = false;
    this.pending = undefined;
    this.window.end();
    const siblings = this.parent?.children ?? tops;
    siblings.splice(siblings.indexOf(this), 1);
    frameCount--;
    this.#forgetIfGone(this.window.origin);
    this.finishLoading(false);
  }
}

module.exports = { Frame };
