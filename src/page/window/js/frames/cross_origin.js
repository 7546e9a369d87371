'use strict';

// What a script gets for the window and the location of another origin:
// https://html.spec.whatwg.org/#cross-origin-objects.

const { callingWindow } = require('native:iframes');

/** @import { Frame, FrameWindow } from 'native:iframes' */
/** @typedef {(key: string | symbol) => PropertyDescriptor | undefined} Lookup */

/** The language looks for these on any object, so they are there, and undefined. */
const PROBED = ['then', Symbol.toStringTag, Symbol.hasInstance, Symbol.isConcatSpreadable];

/**
 * An object that has only the properties that `lookup` finds, and throws for any other.
 * @type {(type: string, keys: () => string[], lookup: Lookup) => object}
 */
function restricted(type, keys, lookup) {
  /** @type {(verb: string, key: string | symbol) => never} */
  function block(verb, key) {
    const caller = callingWindow();
    const reason = `Blocked a frame with origin "${caller.origin.text}" from accessing a cross-origin frame.`;
    throw caller.error('SecurityError', `Failed to ${verb} a named property '${String(key)}' on '${type}': ${reason}`);
  }
  /** @type {(verb: string, key: string | symbol) => PropertyDescriptor} */
  const find = (verb, key) => lookup(key) ?? (PROBED.includes(key) ? { value: undefined } : block(verb, key));
  return new Proxy(Object.create(null), {
    get(_, key) {
      const property = find('read', key);
      return 'value' in property ? property.value : (property.get ?? block('read', key))();
    },
    set: (_, key, value) => ((find('set', key).set ?? block('set', key))(value), true),
    has: (_, key) => !!find('read', key),
    getOwnPropertyDescriptor: (_, key) => ({ ...find('read', key), configurable: true }),
    defineProperty: (_, key) => block('define', key),
    deleteProperty: (_, key) => block('delete', key),
    ownKeys: () => [...keys(), ...PROBED],
    setPrototypeOf: (_, prototype) => prototype === null,
    preventExtensions: () => false,
  });
}

/** @type {(members: object, key: string | symbol) => PropertyDescriptor | undefined} */
function memberOf(members, key) {
  const member = Object.getOwnPropertyDescriptor(members, key);
  return member && { ...member, enumerable: false, ...('value' in member && { writable: false }) };
}

/** @type {(frame: Frame, address: unknown, history: 'push' | 'replace') => void} */
function leadTo(frame, address, history) {
  const caller = callingWindow();
  const url = caller.resolveUrl(`${address}`);
  if (url === undefined) throw caller.error('SyntaxError', `'${address}' is not a valid URL.`);
  caller.setLocationOf(frame, url, history);
}

/** @param {Frame} frame */
function locationOf(frame) {
  const members = {
    /** @param {unknown} url */
    set href(url) {
      leadTo(frame, url, 'push');
    },
    replace: (/** @type {unknown} */ url) => leadTo(frame, url, 'replace'),
  };
  return restricted(
    'Location',
    () => Object.keys(members),
    (key) => memberOf(members, key),
  );
}

/**
 * The view of `frame` for the origin of `observer`.
 * @type {(frame: Frame, observer: FrameWindow) => object}
 */
function standInFor(frame, observer) {
  /** @type {(other: Frame | null) => object | null} */
  const viewOf = (other) => (frame.isAttached && other ? other.viewFor(observer) : null);
  const location = locationOf(frame);
  const members = {
    get window() {
      return frame.viewFor(observer);
    },
    get self() {
      return frame.viewFor(observer);
    },
    get location() {
      return location;
    },
    set location(url) {
      leadTo(frame, url, 'push');
    },
    close() {
      if (frame.isPage)
        throw require('../../../../web/js/webidl.js').unsupported('closing the page from another origin');
      frame.close();
    },
    get closed() {
      return !frame.isAttached || frame.isClosing;
    },
    focus() {
      frame.focus.focusFrame(frame);
    },
    blur() {},
    get frames() {
      return frame.viewFor(observer);
    },
    get length() {
      return frame.children.length;
    },
    get top() {
      return viewOf(frame.top);
    },
    get opener() {
      return viewOf(frame.opener?.isAttached ? frame.opener : null);
    },
    get parent() {
      return viewOf(frame.parent ?? frame);
    },
    /** @param {unknown[]} args */
    postMessage(...args) {
      require('../window_messaging.js').post(frame.window, args);
    },
  };
  /** @type {Lookup} */
  function child(key) {
    const found = typeof key === 'string' ? frame.childFor(key) : undefined;
    return found && { value: viewOf(found), enumerable: found.name !== key };
  }
  const keys = () => [...frame.children.keys()].map(String).concat(Object.keys(members));
  return restricted('Window', keys, (key) => memberOf(members, key) ?? child(key));
}

module.exports = { standInFor };
