'use strict';

// The listeners behind `EventTarget`.

/**
 * @typedef {object} Listener
 * @property {any} callback A function, or an object with `handleEvent`.
 * @property {boolean} capture
 * @property {boolean} once
 * @property {boolean} passive
 * @property {boolean} removed
 * @property {boolean} [resistsStop] Node's own abort listeners run despite `stopImmediatePropagation()`.
 * @property {any} [handler] For the listener behind an `on…` attribute, the attribute's value.
 * @property {() => void} [forget] Lets go of the listener's abort signal.
 */

/** A target's optional method `(type, count)`, called when a listener comes or goes. */
const listenersChanged = Symbol('listenersChanged');

/** @type {((type: string) => unknown) | undefined} The same for every target. */
let watcher;

/** A list up to this long is searched, and a longer one indexed. */
const SHORT_LIST = 16;

/** One target's listeners for one type. Adding, finding and removing take constant time, amortised. */
class ListenerList {
  /**
   * It only grows, or is replaced. So a dispatch that remembers it and its length has a snapshot without making one.
   * @type {Listener[]}
   */
  entries = [];

  /** How many entries have not been removed. */
  size = 0;

  /** @type {[bubbling: Map<unknown, Listener>, capturing: Map<unknown, Listener>] | undefined} */
  #index;

  /** @param {Listener} listener */
  add(listener) {
    this.entries.push(listener);
    this.size++;
    this.#index?.[+listener.capture].set(listener.callback, listener);
  }

  /**
   * @param {unknown} callback
   * @param {boolean} capture
   */
  find(callback, capture) {
    if (this.#index === undefined) {
      if (this.size <= SHORT_LIST) return this.live().find((it) => it.callback === callback && it.capture === capture);
      this.#index = [new Map(), new Map()];
      for (const listener of this.live()) this.#index[+listener.capture].set(listener.callback, listener);
    }
    return this.#index[+capture].get(callback);
  }

  /** @param {Listener} listener */
  remove(listener) {
    listener.removed = true;
    this.#index?.[+listener.capture].delete(listener.callback);
    if (--this.size * 2 < this.entries.length) this.live();
  }

  /** Drops the removed entries. */
  live() {
    if (this.size < this.entries.length) this.entries = this.entries.filter((listener) => !listener.removed);
    return this.entries;
  }
}

/** @typedef {Record<string, ListenerList | undefined>} ListenerTable */

/** @type {(target: object, type: string) => ListenerList | undefined} */
let listOf;

/** A constructor that returns its argument, so that a subclass adds its private fields to that object. */
class Adopter {
  /** @param {object} target */
  constructor(target) {
    return target;
  }
}

/** Gives an object room for listeners. The global object and DOM nodes never run `EventTarget`'s constructor. */
class WithListeners extends Adopter {
  /** @type {ListenerTable | undefined} */
  #table;

  static {
    listOf = (target, type) => (#table in target ? target.#table?.[type] : undefined);
  }

  /**
   * @param {object} target
   * @returns {ListenerTable}
   */
  static tableOf(target) {
    return ((#table in target ? target : new WithListeners(target)).#table ??= Object.create(null));
  }
}

/**
 * @param {object} target
 * @param {string} type
 * @returns {readonly Listener[]}
 */
function listenersOf(target, type) {
  return listOf(target, type)?.live() ?? [];
}

/**
 * @param {object} target
 * @param {string} type
 * @param {unknown} callback
 * @param {boolean} capture
 */
function findListener(target, type, callback, capture) {
  return listOf(target, type)?.find(callback, capture);
}

/** @type {(target: any, type: string, list: ListenerList) => void} */
function announceChange(target, type, list) {
  target[listenersChanged]?.(type, list.size);
  watcher?.(type);
  if (type === 'wheel') require('host:events').wheelListenersChanged?.(target);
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
  const list = (WithListeners.tableOf(target)[type] ??= new ListenerList());
  list.add(listener);
  announceChange(target, type, list);
  return listener;
}

/**
 * @param {any} target
 * @param {string} type
 * @param {Listener} listener
 */
function removeListener(target, type, listener) {
  const list = listOf(target, type);
  if (listener.removed || list === undefined) return;
  list.remove(listener);
  listener.forget?.();
  if (list.size === 0) delete WithListeners.tableOf(target)[type];
  announceChange(target, type, list);
}

/** @param {object} target */
function typesOf(target) {
  return Object.keys(WithListeners.tableOf(target));
}

// A target may be given to any realm, so the first to load this serves them all.
module.exports = require('native:engine').acrossRealms('listeners', {
  WithListeners,
  addListener,
  findListener,
  listOf,
  listenersChanged,
  listenersOf,
  removeListener,
  typesOf,
  watchListeners: (/** @type {typeof watcher} */ callback) => void (watcher = callback),
});
