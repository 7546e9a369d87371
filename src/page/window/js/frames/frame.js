'use strict';

// A frame is a place that shows one document after another, each in a window. The page's own is the main frame. One whose
// document is in another renderer is *remote*.
//
// This module and those that it requires load only in the first window's realm. They serve all the others, also after
// that window has ended, and those reach them through a frame's methods. What has to happen inside a window's own realm
// is in `frame_window.js`.

const { getAttribute } = require('native:dom');
const { renderer, report } = require('native:sites');
const { SessionHistory, firstHistory } = require('../session_history.js');
const { NO_SANDBOX, PAGE_ORIGIN, isSameOrigin, originFor, sandboxFor } = require('./origins.js');
const tree = require('./tree.js');
const views = require('./views.js');

/** @import { Node } from 'native:dom' */
/** @import { FrameWindow } from 'native:iframes' */
/** @import { Request } from './navigation.js' */
/** @import { Origin } from './origins.js' */

/**
 * Tabs that have opened each other, and can reach each other's frames. It counts its iframes and pop-ups, whichever
 * renderer has them.
 * @typedef {{ id: number, frameCount: number }} Group
 */

/** An iframe's size where no attribute gives one. */
const DEFAULT_SIZE = { width: 300, height: 150 };

const replica = () => renderer && require('./replica.js');

class Frame {
  /** @type {Frame[]} In the order of their making, which need not be that of their elements. */
  children = [];
  /** @type {Frame} */
  top = this;
  /** @type {Node | null} Absent for a top frame, and where its parent is remote. */
  element = null;
  sandbox = NO_SANDBOX;
  /** @type {FrameWindow} A remote one has only what the tree asks of every window. */
  window = /** @type {any} */ (undefined);
  /** For a top frame: what messages call it, such as `pop-up 1`. The main one's name is empty. */
  tab = '';
  /** For a top frame: false if `window.open` asked for a bare window. */
  hasBars = true;
  /** For a top frame in a browser with several renderers. */
  isTabHidden = false;
  /** @type {InstanceType<typeof import('./remote_window.js').RemoteWindow> | undefined} Its window, if that is remote. */
  remote;
  /** @type {{ width: number, height: number } | undefined} Its size, if its element is in another renderer. */
  givenSize;
  /** @type {Frame | null} */
  opener = null;
  /** A pop-up counts as closed from the moment that it is asked to close. */
  isClosing = false;
  name = '';
  /** Its element's `name` attribute. */
  elementName = '';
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
  releaseParent;
  /** @type {import('./traversal.js').JointHistory | undefined} For a top frame. */
  jointHistory;
  /** For a top frame: how many entries iframes had added to its tab's history when it came from another renderer. */
  lostSteps = 0;
  /** @type {Map<Origin, object>} Kept by `views.js`. */
  views = new Map();

  /**
   * It has no window yet.
   * @param {number} id
   * @param {Frame | null} parent
   * @param {Group} group
   */
  constructor(id, parent, group) {
    this.id = id;
    this.parent = parent;
    this.group = group;
    if (parent !== null) this.top = parent.top;
  }

  /**
   * In a browser with several renderers, the first window shows nothing and stays out of the tree.
   * @param {FrameWindow} window
   */
  static createMain(window) {
    const frame = Object.assign(new Frame(0, null, tree.groupWithId(0)), { history: firstHistory });
    views.enterWindow(frame, window, PAGE_ORIGIN);
    if (!renderer) tree.add(frame);
  }

  /** Whether it is the top of the run's first tab. */
  get isMain() {
    return this.parent === null && this.tab === '';
  }

  /** Whether it is the top of a tab that the user has opened. */
  get isPage() {
    return this.parent === null && !this.tab.startsWith('pop-up');
  }

  get isHidden() {
    return renderer ? this.top.isTabHidden : this.top.window.isHidden();
  }

  /** For a top frame: how many entries its tab's history has. */
  get historyLength() {
    if (this.remote) return this.remote.state.historyLength;
    return this.jointHistory ? this.jointHistory.steps.length + 1 : this.history.length + this.lostSteps;
  }

  /** A top frame has none of its own. */
  size() {
    const { element } = this;
    if (element === null) return this.givenSize;
    const [width, height] = /** @type {const} */ (['width', 'height']).map((side) => {
      const given = Number(getAttribute(element, side) || NaN);
      return given >= 0 ? Math.floor(given) : DEFAULT_SIZE[side];
    });
    return { width, height };
  }

  /** The URL of the run's first page. */
  get firstUrl() {
    return require('../../../dom/js/state.js').page.firstUrl;
  }

  /** The modules of the first realm, for the other realms. */
  get navigation() {
    return require('./navigation.js');
  }

  get traversal() {
    return require('./traversal.js');
  }

  get focus() {
    return require('./focused_frame.js');
  }

  get targets() {
    return require('./targets.js');
  }

  /**
   * Makes the frame of an element that has joined this frame's document.
   * @param {Node} element
   */
  createChild(element) {
    const sandbox = sandboxFor(getAttribute(element, 'sandbox'), this.sandbox);
    const child = new Frame(tree.newId(), this, this.group);
    const name = getAttribute(element, 'name') ?? '';
    Object.assign(child, { element, sandbox, name, elementName: name });
    return this.open(child) ? child : undefined;
  }

  /**
   * Has a new frame show a blank document on this one's behalf. Returns false if there may be no more.
   * @param {Frame} frame
   */
  open(frame) {
    if (this.isUnloading || !tree.hasRoomFor(frame)) return false;
    frame.isAwaitingFirstDocument = true;
    tree.add(frame);
    views.openWindow(frame, originFor('about:blank', this.window.origin, frame.sandbox));
    replica()?.introduce(frame);
    frame.window.showBlank('about:blank', this.window);
    return true;
  }

  /**
   * What the scripts of `observer` get for this frame.
   * @type {(observer: FrameWindow) => object}
   */
  viewFor(observer) {
    return views.viewFor(this, observer);
  }

  /**
   * The frame that `value` is a view of, if it is one.
   * @type {(value: unknown) => Frame | undefined}
   */
  frameOf(value) {
    return views.frameOf(value);
  }

  /** Tells the browser what has changed, if it has other renderers. */
  publish() {
    replica()?.publish(this);
  }

  /** @param {string} name */
  rename(name) {
    this.name = name;
    this.publish();
  }

  /** @param {string} elementName */
  renameElement(elementName) {
    this.elementName = elementName;
    this.remote?.tell('TabRequest', { elementName });
    this.publish();
  }

  /** @param {Frame | null} opener */
  setOpener(opener) {
    this.opener = opener;
    this.remote?.tell('TabRequest', { opener: opener?.id ?? null });
    this.publish();
  }

  /** @returns {Frame[]} The nearest first. */
  ancestors() {
    const found = [];
    for (let above = this.parent; above !== null; above = above.parent) found.push(above);
    return found;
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
    return tree.everyFrame();
  }

  /**
   * The child that a window's property stands for, by its index or its name. One from another origin cannot add a
   * property by naming itself.
   * @param {string} key
   */
  childFor(key) {
    if (/^(?:0|[1-9]\d*)$/.test(key)) return this.children.at(+key);
    const child = key === '' ? undefined : this.children.find(({ name }) => name === key);
    return child && (child.elementName === key || isSameOrigin(child.window.origin, this.window.origin))
      ? child
      : undefined;
  }

  /** Holds back the `load` of the parent's document. */
  delayParent() {
    this.releaseParent ??= this.parent?.window.delayLoad(this);
  }

  /** Call when a document has loaded, or will not. */
  finishLoading(atOnce = true) {
    if (this.pending !== undefined) return;
    const release = this.releaseParent;
    this.releaseParent = undefined;
    release?.(atOnce);
  }

  /** Fires `load` at the element. */
  announceLoad() {
    if (this.isAttached) this.parent?.window.fireLoadFor(this);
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

  /** Closes a tab or a pop-up. An iframe stays. */
  close() {
    if (this.parent !== null || (this.isMain && !renderer) || this.isClosing) return;
    this.isClosing = true;
    if (this.remote) return this.remote.tell('TabRequest', { closes: true });
    this.publish();
    this.announceLeaving();
    this.window.askToClose(() => this.detach());
  }

  /** Ends a pop-up, or a frame whose element is leaving its document. */
  detach(isQuiet = false) {
    if (!this.isAttached) return;
    // The other renderers unload frames in the order that they hear of them. Chromium goes inside out for a remote one.
    if (this.remote) this.unload(isQuiet);
    if (renderer) report({ Detached: { frame: this.id } });
    this.unload(isQuiet);
    // A listener may have removed it meanwhile.
    if (!this.isAttached) return;
    this.isAttached = false;
    this.pending = undefined;
    this.window.end();
    tree.remove(this);
    views.forgetIfGone(this.window.origin);
    this.finishLoading(false);
  }
}

module.exports = { Frame };
