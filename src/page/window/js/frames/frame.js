'use strict';

// The tree of frames. A frame is a place that shows one document after another, each in a window. The page's own is the
// main frame, and each other tab or pop-up is the top of one more tree. A frame whose document is in another renderer is
// *remote*, and the browser keeps its place in the tree up to date (`orders.js`).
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
const { renderer, report, siteOf } = require('native:sites');
const { SessionHistory, firstHistory } = require('../session_history.js');
const {
  NO_SANDBOX,
  OWN_SITE,
  PAGE_ORIGIN,
  isOutOfReach,
  newOpaqueOrigin,
  originFor,
  partitionFor,
  sandboxFor,
} = require('./origins.js');

/** @import { Node } from 'native:dom' */
/** @import { FrameWindow } from 'native:iframes' */
/** @import { FrameInfo, FrameState } from 'native:sites' */
/** @import { Request } from './navigation.js' */
/** @import { Origin, Sandbox } from './origins.js' */

/** Chromium's limit for one page. */
const MAX_FRAMES = 1000;
/** A pop-up with no opener is a page of its own. */
const MAX_TABS = 2000;

/** An iframe's size where no attribute gives one. */
const DEFAULT_SIZE = { width: 300, height: 150 };

const LAST_EVENTS = ['beforeunload', 'pagehide', 'visibilitychange', 'unload'];

/**
 * Tabs that have opened each other, and can reach each other's frames.
 * @typedef {{ id: number, frameCount: number }} Group
 */

/** @type {Map<number, Frame>} */
const framesById = new Map();
let lastId = renderer?.firstId ?? 0;

/** @type {WeakMap<object, Frame>} */
const framesByView = new WeakMap();

/** @type {Frame[]} The tabs and pop-ups that are open, oldest first. */
const tops = [];
let popupCount = 0;

const navigation = () => require('./navigation.js');

/** No two renderers of a run give the same name. */
function nameOfNewPopup() {
  const number = renderer?.generation ? `${renderer.generation}.${++popupCount}` : ++popupCount;
  return `pop-up ${number}${OWN_SITE === siteOf(PAGE_ORIGIN.text) ? '' : ` of ${OWN_SITE}`}`;
}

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
  /** For a top frame in a browser with several renderers. */
  isTabHidden = false;
  /** @type {InstanceType<typeof import('./remote_window.js').RemoteWindow> | undefined} Its window, if that is remote. */
  remote;
  /** @type {{ width: number, height: number } | undefined} Its size, if its element is in another renderer. */
  givenSize;
  /** What the browser last heard of it. */
  #published = '';
  #isCounted = false;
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

  /** Gives it its place in the tree. */
  #attach() {
    framesById.set(this.id, this);
    (this.parent?.children ?? tops).push(this);
  }

  /**
   * In a browser with several renderers, the first window shows nothing and stays out of the tree.
   * @param {FrameWindow} window
   */
  static createMain(window) {
    const frame = Object.assign(new Frame(0, null, { id: 0, frameCount: 0 }), { history: firstHistory });
    frame.#enter(window, PAGE_ORIGIN);
    if (!renderer) frame.#attach();
  }

  /**
   * Adds frames that other renderers have made, unless their parents are gone.
   * @param {FrameInfo[]} infos
   */
  static mirror(infos) {
    for (const { id, parent: parentId, tab, group: groupId, state, isHidden } of infos) {
      const parent = parentId === null ? null : framesById.get(parentId);
      if (parent === undefined) continue;
      const group = (parent ?? tops.find((top) => top.group.id === groupId))?.group ?? { id: groupId, frameCount: 0 };
      const frame = Object.assign(new Frame(id, parent, group), { tab, isTabHidden: isHidden });
      frame.#attach();
      frame.follow(state);
    }
    // An opener may come later in the list.
    for (const { id, state } of infos) if (state.opener !== null) framesById.get(id)?.follow(state);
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
    return this.remote?.state.historyLength ?? this.history.length + this.historyOfChildren;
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

  /** Whether its documents are in a sandbox, or are an iframe's and have no origin. */
  get isConfined() {
    return this.sandbox !== NO_SANDBOX || (this.parent !== null && this.window.origin.text === 'null');
  }

  /**
   * Makes the frame of an element that has joined this frame's document.
   * @param {Node} element
   */
  createChild(element) {
    const sandbox = sandboxFor(getAttribute(element, 'sandbox'), this.sandbox);
    const child = new Frame(++lastId, this, this.group);
    return this.#open(Object.assign(child, { element, sandbox, name: getAttribute(element, 'name') ?? '' }));
  }

  /** @param {string} url */
  whyNoPopup(url) {
    if (this.sandbox !== NO_SANDBOX) return 'a pop-up from a sandboxed iframe';
    if (url.startsWith('data:')) return 'a data: URL in a pop-up';
    return isOutOfReach(url) ? 'a pop-up from another site without --site or --tabs' : undefined;
  }

  /** @type {(name: string, hasOpener: boolean) => Frame | undefined} */
  createPopup(name, hasOpener) {
    const id = ++lastId;
    const popup = new Frame(id, null, hasOpener ? this.group : { id, frameCount: 0 });
    Object.assign(popup, { name, opener: hasOpener ? this : null, tab: nameOfNewPopup() });
    if (this.#open(popup) === undefined) return undefined;
    if (hasOpener) this.window.copySessionTo(popup.tab);
    return popup;
  }

  /**
   * Has a new frame show a blank document on this one's behalf, unless there may be no more.
   * @type {(frame: Frame) => Frame | undefined}
   */
  #open(frame) {
    if (this.isUnloading) return undefined;
    if (this.group.frameCount >= MAX_FRAMES || (frame.parent === null && tops.length > MAX_TABS)) {
      return void fail(
        noteUnsupported(`A page may have at most ${MAX_FRAMES} iframes and pop-ups, so one was not made.`),
      );
    }
    frame.#isCounted = frame.isAwaitingFirstDocument = true;
    frame.group.frameCount++;
    frame.#attach();
    frame.startHistory('about:blank');
    frame.#createWindow(originFor('about:blank', this.window.origin, frame.sandbox));
    if (renderer) {
      const { id, parent, tab, group } = frame;
      const place = { id, parent: parent?.id ?? null, tab, group: group.id };
      report({ Created: { ...place, state: frame.state(), isHidden: false, isCrashed: false } });
    }
    frame.window.showBlank('about:blank', this.window);
    return frame;
  }

  /** @param {Origin} origin */
  #createWindow(origin) {
    const ancestors = [];
    for (let above = this.parent; above !== null; above = above.parent) ancestors.push(above.window.origin);
    const own = { text: origin.text, partition: partitionFor(origin, ancestors) };
    this.remote = undefined;
    this.#enter(createWindow(own, this.#views.get(origin), this.isMain && !renderer), origin);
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
    if (!this.remote) this.#endWindow(origin === old.origin);
    this.#createWindow(origin);
    this.#forgetIfGone(old.origin);
  }

  /** @param {boolean} isViewReused */
  #endWindow(isViewReused) {
    const old = this.window;
    // A stand-in keeps the realm that made it alive, so the parent makes it if it can.
    const observer = this.parent?.window.origin === old.origin ? this.parent.window : old;
    old.end();
    old.vacate(isViewReused ? {} : observer.standInFor(this));
  }

  /**
   * The same for a frame that goes to another renderer, which also tells a remote parent of its loading from now on.
   * @param {FrameState} state
   */
  becomeRemote(state) {
    const { origin } = this.window;
    this.#endWindow(false);
    Object.assign(this, { pending: undefined, isAwaitingFirstDocument: false });
    if (this.parent?.remote) this.#releaseParent = undefined;
    this.follow(state);
    this.#forgetIfGone(origin);
  }

  /**
   * Gives a remote frame a blank window here, which a document from `url` can take over.
   * @param {string} url
   */
  becomeBlank(url) {
    const creator = { origin: newOpaqueOrigin(), url: '', baseUrl: 'about:blank' };
    this.replaceWindow(siteOf(url) === OWN_SITE ? originFor(url, creator.origin, this.sandbox) : creator.origin);
    this.isAwaitingFirstDocument = true;
    this.window.showBlank('about:blank', { describe: () => creator });
  }

  /**
   * Takes over what the frame's own renderer says of it.
   * @param {FrameState} state
   */
  follow(state) {
    const { RemoteWindow } = require('./remote_window.js');
    this.window = /** @type {any} */ (this.remote = new RemoteWindow(this.id, state));
    const opener = framesById.get(state.opener ?? NaN) ?? null;
    Object.assign(this, { name: state.name, isClosing: this.isClosing || state.isClosing, opener });
    this.#published = '';
  }

  /** @returns {FrameState} */
  state() {
    const { window, historyLength, isClosing } = this;
    return (
      this.remote?.state ?? {
        name: this.name.toWellFormed(),
        url: this.history.current.url,
        origin: window.origin.text,
        opener: this.opener?.id ?? null,
        isClosing,
        historyLength,
        hearsUnload: LAST_EVENTS.some(window.listensFor),
      }
    );
  }

  /** Tells the browser what has changed. */
  publish() {
    if (!renderer || this.remote || !this.isAttached) return;
    const state = this.state();
    if (this.#published !== (this.#published = JSON.stringify(state))) report({ Changed: { frame: this.id, state } });
  }

  /** @param {string} url */
  startHistory(url) {
    this.history = new SessionHistory(url);
    if (!renderer || this.parent !== null) return;
    this.history.onChange = () => {
      require('./hand_over.js').publishHistory(this);
      this.publish();
    };
  }

  /** For a top frame: one of the frames inside has added an entry to the tab's history. */
  noteEntryOfChild() {
    this.remote?.tell('TabRequest', { addsEntry: true });
    this.historyOfChildren++;
    this.publish();
  }

  /** @param {string} name */
  rename(name) {
    this.name = name;
    this.publish();
  }

  disownOpener() {
    this.opener = null;
    this.publish();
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
    const isNamed = (/** @type {Frame} */ it) => it.name === target && !it.top.isClosing && it.group === this.group;
    const special = /** @type {Frame | undefined} */ (Reflect.get(keywords, target.toLowerCase()));
    return (
      special ?? this.subtree().find(isNamed) ?? this.top.subtree().find(isNamed) ?? this.everyFrame().find(isNamed)
    );
  }

  /**
   * The same for a link or a form, which opens that tab. Only one with a name has an opener.
   * @type {(target: string, url: string) => Frame | undefined}
   */
  findTarget(target, url) {
    const [found, isBlank] = [this.find(target), target.toLowerCase() === '_blank'];
    if (found !== undefined && !isBlank) return found;
    const refusal = this.whyNoPopup(url);
    if (refusal !== undefined) return void warn(require('./refusals.js').noteRefusal(url, refusal));
    return this.createPopup(isBlank ? '' : target, !isBlank);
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
    this.#releaseParent ??= this.parent?.window.delayLoad(this);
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
    // The other renderers must hear of this frame before they hear of those inside it.
    if (renderer) report({ Detached: { frame: this.id } });
    this.unload(isQuiet);
    // A listener may have removed it meanwhile.
    if (!this.isAttached) return;
    this.isAttached = false;
    this.pending = undefined;
    this.window.end();
    const siblings = this.parent?.children ?? tops;
    siblings.splice(siblings.indexOf(this), 1);
    framesById.delete(this.id);
    if (this.#isCounted) this.group.frameCount--;
    this.#forgetIfGone(this.window.origin);
    this.finishLoading(false);
  }
}

module.exports = {
  Frame,
  LAST_EVENTS,
  frameWithId: (/** @type {number} */ id) => framesById.get(id),
  localFrames: () => tops.flatMap((top) => top.subtree()).filter(({ remote }) => !remote),
};
