'use strict';

// A window's part in the tree of frames. Each realm has its own instance, through which the tree and the other windows
// reach into it, as `frames.d.ts` describes. The main window loads it with the page's first iframe, pop-up
// or navigation.

const { getAttribute } = require('native:dom');
const { isCompared } = require('native:engine');
const { callingWindow, endWindow, isFirstWindow, nameDocument, startedAt, vacateGlobal } = require('native:iframes');
const { baseUrl } = require('native:net');
const { askBrowser, isMainWindow, loaded, partition, queueTask } = require('native:page');
const { renderer, throttleTimers } = require('native:sites');
const { domError } = require('../../../../web/js/webidl.js');
const { announce, delayLoad, isTooEarlyForEntry, stopLoading } = require('../../../dom/js/loader/loading.js');
const { page } = require('../../../dom/js/state.js');
const rendering = require('../../../js/frames.js');
require('../../../js/global_scope.js');

/** @import { Frame, FrameWindow, StorageKind } from 'native:iframes' */
/** @import { Write } from '../../../js/storage_lag.js' */
/** @import { Origin } from './origins.js' */

/** @type {Frame} */
let frame;
/** @type {Origin} */
let origin;
let hasEnded = false;
/** How many indices the global object has. */
let listed = 0;
/** @type {import('./permissions.js').Container | undefined} The frame's element, as it was when the document came. */
let container;

/** @type {(other: Frame | null | undefined) => object | null} */
const viewOf = (other) => (other && !hasEnded ? other.viewFor(self) : null);

const lifecycle = () => require('../lifecycle.js');
const history = () => require('../history.js');
const leaving = () => require('../leaving.js');
const location = () => require('../location.js');
const storage = () => require('../../../net/js/storage.js');

function defineRelatives() {
  /** @type {(name: string, get: () => unknown) => void} */
  function replaceable(name, get) {
    const set = (/** @type {unknown} */ value) => Object.defineProperty(globalThis, name, { value, writable: true });
    Object.defineProperty(globalThis, name, { get, set, enumerable: true, configurable: true });
  }
  Object.defineProperty(globalThis, 'top', { get: () => viewOf(frame.top), enumerable: true });
  replaceable('parent', () => viewOf(frame.parent ?? frame));
  Object.defineProperty(globalThis, 'opener', {
    get: () => viewOf(frame.opener?.isAttached ? frame.opener : null),
    set(value) {
      if (value === null) frame.setOpener(null);
      else Object.defineProperty(globalThis, 'opener', { value, writable: true });
    },
    enumerable: true,
    configurable: true,
  });
  Object.defineProperty(globalThis, 'frameElement', {
    get: () => (!hasEnded && frame.parent?.window.origin === origin ? frame.element : null),
    enumerable: true,
    configurable: true,
  });
}

/** @type {(url: string, referrer: string, hidden: boolean) => void} */
function startPage(url, referrer, hidden) {
  const viewport = frame.size() ?? page.viewport;
  const { allowsScripts: runsScripts, allowsForms: submitsForms } = frame.sandbox;
  Object.assign(page, { url, firstUrl: url, referrer, hidden, viewport, runsScripts, submitsForms });
  const { element } = frame;
  if (element) {
    const [allow, allowfullscreen, src] = ['allow', 'allowfullscreen', 'src'].map((it) => getAttribute(element, it));
    container = { allow, allowfullscreen, src };
  }
  if (renderer) throttleTimers(hidden);
  frame.publish();
}

/** @type {FrameWindow} */
const self = {
  global: /** @type {object} */ (globalThis),
  get frame() {
    return frame;
  },
  get origin() {
    return origin;
  },
  partition,
  get hasEnded() {
    return hasEnded;
  },

  join(place, ownOrigin) {
    [frame, origin] = [place, ownOrigin];
    page.frameWindow = self;
    if (isFirstWindow) frame.name = page.windowName;
    if (!isMainWindow) defineRelatives();
  },

  listChildren() {
    while (listed > frame.children.length) Reflect.deleteProperty(globalThis, --listed);
    while (listed < frame.children.length) {
      const index = listed++;
      const get = () => viewOf(frame.children[index]) ?? undefined;
      Reflect.defineProperty(globalThis, index, { get, enumerable: true, configurable: true });
    }
  },

  allowsFullscreen: () => require('./permissions.js').allowsFullscreen(frame, container),

  describe() {
    const outer = page.url.startsWith('about:srcdoc') ? frame.parent?.window.describe() : undefined;
    return { origin, url: page.url, baseUrl: baseUrl(), referrer: outer?.referrer ?? outer?.url };
  },
  document: () => require('../../../dom/js/page_document.js').pageDocument(),
  encoding: () => page.encoding,
  isHidden: () => page.hidden,
  isActivated: () => require('../../../js/user_activation.js').present().isActive,
  resolveUrl: (address) => require('../../../dom/js/resolve_url.js').resolveUrl(address),
  error: domError,

  viewOf,
  standInFor: (other) => require('./cross_origin.js').standInFor(other, self),

  showBlank(url, creator) {
    const from = creator.describe();
    nameDocument(url, from.baseUrl, url, '');
    startPage(url, from.url, frame.isHidden);
    Object.assign(page, { readyState: 'complete', hasLoaded: true });
  },

  showDocument({ html, name, url, program, encoding = 'UTF-8', contentType = 'text/html', ...arrival }) {
    nameDocument(url, arrival.baseUrl, name, html);
    startPage(url, arrival.referrer, arrival.isHidden);
    if (url.startsWith('http')) require('../../../net/js/resources.js').rememberUrl(name, url);
    Object.assign(page, {
      contentType,
      readyState: 'loading',
      navigationType: arrival.type,
      hasLoaded: false,
      isStopped: false,
      focused: null,
      blankMarkup: undefined,
    });
    if (program) require('../program.js').runProgram(html, url, program === 'module', name);
    else require('../../../dom/js/loader/parser.js').parsePage(html, url, name, encoding);
  },

  fetchDocument(url, body, done) {
    if (url === undefined) askBrowser('navigation', done);
    else require('native:net').request(url.split('#', 1)[0], body ? 'POST' : 'GET', body ?? null, done);
  },

  queueSubmission: (steps) => void queueTask(steps, 'form'),

  stopLoading,

  stayAsIs() {
    // It will have no `load`, which the user's input must not wait for.
    if (page.isStopped && frame.isMain) loaded();
  },

  isTooEarlyForEntry,
  isFragmentHere: (url) => history().isFragmentHere(url),
  goToFragment: (url, replace, alwaysAdds) => history().goToFragment(url, replace, alwaysAdds),
  goToEntry: (entry) => history().goToEntry(entry),
  runScriptUrl: (url, done) => location().runScriptUrl(url, done),

  send(target, url, history, details = undefined) {
    target.navigation.navigate(target, { url, history, ...details, initiator: self.describe() });
  },

  setLocationOf(target, url, history) {
    if (!target.isAttached) return;
    const isScriptFromAfar = url.startsWith('javascript:') && target.window.origin !== origin;
    if (isScriptFromAfar || (target !== frame && !frame.targets.mayNavigate(frame, target))) {
      const reason = `The current window does not have permission to navigate the target frame to '${url}'.`;
      throw domError('SecurityError', reason);
    }
    self.send(target, url, history);
  },

  reopen() {
    const caller = callingWindow();
    const { url, baseUrl: base } = caller.describe();
    if (caller !== self) nameDocument((page.url = url.split('#')[0]), base, page.name, '');
    Object.assign(page, { readyState: 'loading', isStopped: false, blankMarkup: undefined });
    Object.assign(frame, { pending: undefined, isAwaitingFirstDocument: false });
    frame.delayParent();
  },

  askToClose: (done) => askBrowser('closing', done),
  copySessionTo: (tab) => storage().copySession(frame.top.tab, tab),

  announce,
  announceLeaving: () => leaving().announceLeaving(),
  whatChromiumKeeps: () => leaving().whatChromiumKeeps(),
  delayLoad,
  fireLoadFor({ element }) {
    if (element) require('../../../dom/js/event_tree.js').fireSimple(element, 'load');
  },
  listensFor(type) {
    const { listenersOf } = require('../../../../web/js/listeners.js');
    return [globalThis, page.document].some((target) => target && listenersOf(target, type).length > 0);
  },
  throttleTimers,
  layer: () => require('../compositor.js').layer(),
  performInput: (action) => require('../input.js').perform(action),
  setHidden: (hidden) => lifecycle().setOwnHidden(hidden),

  takeFocus: () => frame.focus.focusFrame(frame),
  hasFocus: () => frame.focus.containsFocus(frame),
  blurElement: () => require('../../../dom/js/focus.js').moveFocus(null),
  setActiveElement: (element) => require('../../../dom/js/focus.js').setActiveElement(element),
  announceFocus(type) {
    const { FocusEvent } = require('../../../dom/js/ui_events.js');
    require('../../../../web/js/dispatch.js').fire(globalThis, new FocusEvent(type));
  },
  passKeyOn(action) {
    const focused = frame.focus.focusedFrame(frame);
    if (focused === frame || focused.remote || action.key.endsWith('Tab')) return false;
    focused.window.performInput(action);
    return true;
  },

  announceUnload() {
    announce('pagehide');
    self.setHidden(true);
    announce('unload');
  },

  end() {
    hasEnded = page.closed = page.hidden = page.isStopped = true;
    page.isActive = page.runsScripts = false;
    endWindow(frame.isPage && frame.isAttached && page.url !== 'about:blank');
    rendering.cancelAll();
    require('../../../js/shared_threads.js').disconnectWindow();
  },

  vacate: vacateGlobal,

  receiveMessage: (message) => require('../window_messaging.js').receive(message),
  deliverMessage: (message) => require('../window_messaging.js').receiveNow(message),

  announceStorageChange(kind, change) {
    /** @type {Map<object, Write>} */
    const writes = new Map();
    for (const { window, group } of kind === 'localStorage' ? frame.everyFrame() : frame.top.subtree()) {
      if (window === self || window.partition !== partition) continue;
      const { key, oldValue } = change;
      const lags = isCompared && group !== frame.group && key !== null;
      if (lags && !writes.has(group)) writes.set(group, { key, oldValue, isSeen: false });
      window.hearStorageChange(kind, { ...change, url: page.url }, writes.get(group));
    }
  },

  hearStorageChange(kind, change, write) {
    // Only `localStorage` goes by way of the browser process.
    if (kind === 'sessionStorage') return void queueTask(() => fireStorageEvent(kind, change));
    if (write) require('../../../js/storage_lag.js').holdBack(write);
    localChanges.push({ change, write });
    askBrowser('storage', () => {
      const first = localChanges.shift();
      if (first.write) first.write.isSeen = true;
      fireStorageEvent(kind, first.change);
    });
  },

  rendering,
  startedAt,

  runFrame: (time) => require('./whole_page.js').runFrame(frame, time),
  finalState: () => require('./whole_page.js').finalState(frame),
  ownFinalState: () => ({
    ...require('../../../dom/js/final_state.js').finalState(),
    location: page.url === 'about:blank' ? '' : page.url,
  }),
};

/** They are heard in order, whichever answer comes first. */
const localChanges = new (require('../../../../web/js/fifo.js').Fifo)();

/** @type {(kind: StorageKind, change: any) => void} */
function fireStorageEvent(kind, change) {
  const { StorageEvent } = require('../../../dom/js/other_events.js');
  const event = new StorageEvent('storage', { ...change, storageArea: storage()[kind] });
  require('../../../../web/js/dispatch.js').fire(globalThis, event);
}

module.exports = self;

if (isFirstWindow) require('./frame.js').Frame.createMain(self);
