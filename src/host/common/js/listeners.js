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

/** @type {(target: object) => ListenerTable | undefined} */
let tableOf;

/** A constructor that returns its argument, so that a subclass adds its private fields to that object. */
class Adopter {
  /** @param {object} target */
  constructor(target) {
    return target;
  }
}

/** Gives a target its table on first use. The global object and DOM nodes never run `EventTarget`'s constructor. */
class WithListeners extends Adopter {
  /** @type {ListenerTable} */
  #table = Object.create(null);

  static {
    tableOf = (target) => (#table in target ? target.#table : undefined);
  }

  /** @param {object} target */
  static ensureTable(target) {
    return tableOf(target) ?? new WithListeners(target).#table;
  }
}

const { ensureTable } = WithListeners;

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
  addListener,
  findListener,
  listenersChanged,
  listenersOf,
  removeListener,
  tableOf,
};
