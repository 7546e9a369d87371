'use strict';

// The listener lists behind `EventTarget`. A list grows in place and is copied when it shrinks, so a dispatch that
// remembers the list and its length has a snapshot without making one.

/**
 * @typedef {object} Listener
 * @property {any} callback A function, or an object with `handleEvent`.
 * @property {boolean} capture
 * @property {boolean} once
 * @property {boolean} passive
 * @property {boolean} removed
 * @property {any} [handler] For the listener behind an `on…` attribute, the attribute's value.
 * @property {() => void} [forget] Lets go of the listener's abort signal.
 */

/** @typedef {Record<string, Listener[] | undefined>} ListenerTable */

/** A target's optional method `(type, count)`, called when a listener comes or goes. */
const listenersChanged = Symbol('listenersChanged');

/** @type {readonly Listener[]} */
const NO_LISTENERS = Object.freeze([]);

/** @type {ListenerTable} */
const globalTable = Object.create(null);

/**
 * Throws a TypeError for anything that is not an event target.
 * @type {(target: any) => ListenerTable | null}
 */
let tableOf;

/** @type {(target: any) => ListenerTable} */
let ensureTable;

/** @type {(value: object) => boolean} */
let isEventTarget;

/** Brands an object as an event target. `EventTarget` adds the methods. */
class ListenerStore {
  /** @type {ListenerTable | null} */
  #table = null;

  static {
    tableOf = (target) => (target === globalThis ? globalTable : target.#table);
    ensureTable = (target) => tableOf(target) ?? (target.#table = Object.create(null));
    isEventTarget = (value) => value === globalThis || #table in value;
  }
}

/**
 * @param {object} target
 * @param {string} type
 * @returns {readonly Listener[]}
 */
function listenersOf(target, type) {
  return tableOf(target)?.[type] ?? NO_LISTENERS;
}

/**
 * @param {object} target
 * @param {string} type
 * @param {unknown} callback
 * @param {boolean} capture
 */
function findListener(target, type, callback, capture) {
  return listenersOf(target, type).find((listener) => listener.callback === callback && listener.capture === capture);
}

/**
 * Appends a listener, without looking for a duplicate.
 * @param {any} target
 * @param {string} type
 * @param {any} callback
 * @returns {Listener}
 */
function addListener(target, type, callback, capture = false, once = false, passive = false) {
  const listener = { callback, capture, once, passive, removed: false };
  const count = (ensureTable(target)[type] ??= []).push(listener);
  target[listenersChanged]?.(type, count);
  return listener;
}

/**
 * @param {any} target
 * @param {string} type
 * @param {Listener} listener
 */
function removeListener(target, type, listener) {
  if (listener.removed) return;
  listener.removed = true;
  listener.forget?.();
  const table = ensureTable(target);
  const list = listenersOf(target, type);
  if (list.length === 1) delete table[type];
  else table[type] = list.toSpliced(list.indexOf(listener), 1);
  target[listenersChanged]?.(type, list.length - 1);
}

module.exports = {
  ListenerStore,
  addListener,
  findListener,
  isEventTarget,
  listenersChanged,
  listenersOf,
  removeListener,
  tableOf,
};
