'use strict';

// The window's own members. `../mod.rs` makes them globals.

const { noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { page } = require('../../dom/js/state.js');

const scrolling = () => require('../../dom/js/scrolling.js');

/**
 * Nobody is there to answer, so a dialog is dismissed at once.
 * @type {(kind: string, message: unknown) => void}
 */
function dismiss(kind, message) {
  const call = `${kind}(${JSON.stringify(`${message}`)})`;
  if (page.frameWindow?.frame.sandbox.allowsDialogs === false)
    warn(`${call} was ignored: the sandbox lacks allow-modals`);
  else warn(noteUnsupported(`${call} was dismissed`));
}

const members = {
  get closed() {
    return page.closed || page.frameWindow?.frame.isClosing === true;
  },
  get length() {
    return page.isActive ? (page.frameWindow?.frame.children.length ?? 0) : 0;
  },
  set length(value) {
    Object.defineProperty(globalThis, 'length', { value, writable: true });
  },
  get location() {
    return require('./location.js').location;
  },
  set location(url) {
    require('./location.js').location.assign(/** @type {any} */ (url));
  },
  get innerWidth() {
    return page.viewport.width;
  },
  get innerHeight() {
    return page.viewport.height;
  },
  devicePixelRatio: 1,

  /** @param {unknown[]} values */
  scrollTo(...values) {
    scrolling().scroll(globalThis, values);
  },

  /** @param {unknown[]} values */
  scrollBy(...values) {
    scrolling().scroll(globalThis, values, true);
  },

  // A script cannot bring its own tab forward or send it back.
  focus() {
    page.frameWindow?.takeFocus();
  },
  blur() {},

  open(url = '', target = '_blank', features = '') {
    return require('./frames/popups.js').open(`${url}`, `${target}`, `${features}`);
  },

  print() {
    dismiss('print', '');
  },

  alert(message = '') {
    dismiss('alert', message);
  },

  confirm(message = '') {
    dismiss('confirm', message);
    return false;
  },

  prompt(message = '') {
    dismiss('prompt', message);
    return null;
  },
};

for (const [name, side] of /** @type {const} */ ([
  ['scrollX', 'left'],
  ['scrollY', 'top'],
  ['pageXOffset', 'left'],
  ['pageYOffset', 'top'],
])) {
  Object.defineProperty(members, name, {
    get: () => scrolling().positionOf(globalThis)[side],
    set(value) {
      Object.defineProperty(globalThis, name, { value, writable: true });
    },
  });
}

let status = '';

// They are always strings, also when a script declares them with `var`.
Object.defineProperties(members, {
  name: {
    get: () => (page.isActive ? (page.frameWindow?.frame.name ?? page.windowName) : ''),
    set(value) {
      page.windowName = `${value}`;
      if (page.frameWindow && page.isActive) page.frameWindow.frame.rename(page.windowName);
    },
  },
  status: {
    get: () => status,
    set(value) {
      status = `${value}`;
    },
  },
});

module.exports = members;
