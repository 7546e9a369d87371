'use strict';

// https://html.spec.whatwg.org/#the-storage-interface. As in Chromium, the page reads its own copy of `localStorage`
// and tells the browser peer of each write. The windows of one origin share that copy.

const { acrossRealms, isCompared } = require('native:engine');
const { nameOfArea, store, storedItems } = require('native:net');
const { hasFrames, origin, partition } = require('native:page');
const { INTERNAL, defineInterface, domError, requireArguments, requireInternal } = require('../../../web/js/webidl.js');

/** @import { StorageArea } from 'native:net' */

const lag = isCompared ? require('../../js/storage_lag.js') : undefined;

/** In characters, keys included. */
const QUOTA = 5 * 1024 * 1024;

/** The items behind one `Storage`. */
class Area {
  #used = 0;
  /** @type {string[]} Their order is ours to choose, so the last takes the place of one that is removed. */
  keys = [];
  /** @type {Map<string, number>} */
  #indices = new Map();

  /** @param {[string, string][]} items */
  constructor(items) {
    this.items = new Map(items);
    for (const [key] of items) {
      this.#used += this.#sizeOf(key);
      this.#indices.set(key, this.keys.push(key) - 1);
    }
  }

  /**
   * Returns false if that would pass the quota.
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    const used = this.#used - this.#sizeOf(key) + key.length + value.length;
    // Runs that share a file may together have filled it past the quota.
    if (used > QUOTA && used > this.#used) return false;
    if (!this.items.has(key)) this.#indices.set(key, this.keys.push(key) - 1);
    this.#used = used;
    this.items.set(key, value);
    return true;
  }

  /** @param {string} key */
  remove(key) {
    const index = this.#indices.get(key);
    if (index === undefined) return;
    const last = this.keys[this.keys.length - 1];
    this.keys[index] = last;
    this.keys.pop();
    this.#indices.set(last, index).delete(key);
    this.#used -= this.#sizeOf(key);
    this.items.delete(key);
  }

  clear() {
    this.items.clear();
    this.#used = 0;
    this.keys = [];
    this.#indices.clear();
  }

  /** A line for each item, in an order that does not depend on when they were set. */
  describe() {
    const lines = [...this.items].map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
    return lines.sort().join('\n');
  }

  /** @param {string} key */
  #sizeOf(key) {
    const value = this.items.get(key);
    return value === undefined ? 0 : key.length + value.length;
  }
}

/** @typedef {'localStorage' | 'sessionStorage'} Kind */

/** One window's way to an area. It passes real changes on. */
class Access {
  #lag;

  /**
   * @param {Kind} kind
   * @param {StorageArea} id
   */
  constructor(kind, id) {
    this.kind = kind;
    this.id = id;
    this.#lag = kind === 'localStorage' ? lag : undefined;
    this.area = areaFor(id);
    this.items = this.area.items;
  }

  get keys() {
    return this.area.keys;
  }

  /** @param {string} key */
  get(key) {
    const value = this.items.get(key);
    return this.#lag ? this.#lag.asSeen(key, value) : value;
  }

  /** @type {(key: string, value: string) => void} */
  set(key, value) {
    this.#lag?.catchUp(key);
    const old = this.items.get(key) ?? null;
    if (old === value) return;
    if (!this.area.set(key, value)) {
      const problem = `Setting the value of '${key}' exceeded the quota.`;
      throw domError('QuotaExceededError', `Failed to execute 'setItem' on 'Storage': ${problem}`);
    }
    this.#announce(old, key, value);
  }

  /** @param {string} key */
  remove(key) {
    this.#lag?.catchUp(key);
    const old = this.items.get(key);
    if (old === undefined) return;
    this.area.remove(key);
    this.#announce(old, key);
  }

  clear() {
    this.#lag?.catchUp();
    if (this.items.size === 0) return;
    this.area.clear();
    this.#announce(null);
  }

  /** @type {(oldValue: string | null, ...change: [key?: string, value?: string]) => void} */
  #announce(oldValue, ...change) {
    if (isKeptByBrowser(this.id)) store(this.id, ...change);
    if (!hasFrames()) return;
    const [key = null, newValue = null] = change;
    require('host:frames').announceStorageChange(this.kind, { key, oldValue, newValue });
  }
}

/** @type {WeakMap<object, Access>} */
const areas = new WeakMap();

/**
 * @param {Storage} storage
 * @param {string} method
 */
function areaOf(storage, method, given = 0, needed = 0) {
  const area = areas.get(storage);
  if (area === undefined) throw new TypeError('Illegal invocation');
  if (given < needed) requireArguments(given, needed, `execute '${method}' on 'Storage'`);
  return area;
}

class Storage {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  get length() {
    return areaOf(this, 'length').items.size;
  }

  /** @param {number} index */
  key(index) {
    return areaOf(this, 'key', arguments.length, 1).keys[index >>> 0] ?? null;
  }

  /** @param {string} key */
  getItem(key) {
    return areaOf(this, 'getItem', arguments.length, 1).get(`${key}`) ?? null;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  setItem(key, value) {
    areaOf(this, 'setItem', arguments.length, 2).set(`${key}`, `${value}`);
  }

  /** @param {string} key */
  removeItem(key) {
    areaOf(this, 'removeItem', arguments.length, 1).remove(`${key}`);
  }

  clear() {
    areaOf(this, 'clear').clear();
  }
}

/**
 * Makes a `Storage` whose items are also its properties, unless a member has the same name.
 * @param {Access} area
 */
function createStorage(area) {
  const target = new Storage(INTERNAL);
  /** @type {(key: string | symbol) => string | undefined} */
  const item = (key) => (typeof key === 'string' && !(key in target) ? area.get(key) : undefined);
  /** @type {(key: string, value: unknown) => true} */
  const write = (key, value) => (area.set(key, `${value}`), true);
  const storage = new Proxy(target, {
    get: (_, key, receiver) => item(key) ?? Reflect.get(target, key, receiver),
    has: (_, key) => item(key) !== undefined || key in target,
    set: (_, key, value) => (typeof key === 'string' ? write(key, value) : Reflect.set(target, key, value)),
    ownKeys: () => [...area.keys, ...Object.getOwnPropertySymbols(target)],
    defineProperty(_, key, descriptor) {
      return typeof key === 'string' ? write(key, descriptor.value) : Reflect.defineProperty(target, key, descriptor);
    },
    deleteProperty(_, key) {
      if (typeof key === 'string') area.remove(key);
      return Reflect.deleteProperty(target, key);
    },
    getOwnPropertyDescriptor(_, key) {
      const value = item(key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
  });
  areas.set(storage, area);
  return storage;
}

defineInterface(Storage);

const storageKey = partition || origin;

/** @type {Map<string, Area>} By the name that each has in a final state. */
const allAreas = acrossRealms('storage areas', new Map());

/** @param {StorageArea} id */
function isKeptByBrowser({ tab }) {
  return tab === undefined || (hasFrames() && require('host:frames').mayBeReplaced);
}

/** @param {StorageArea} id */
function areaFor(id) {
  const name = nameOfArea(id);
  const area = allAreas.get(name) ?? new Area(storedItems(id));
  allAreas.set(name, area);
  return area;
}

/** @type {(from: string, to: string) => void} */
function copySession(from, to) {
  const [id, items] = [{ key: storageKey, tab: to }, [...areaFor({ key: storageKey, tab: from }).items]];
  allAreas.set(nameOfArea(id), new Area(items));
  if (isKeptByBrowser(id)) for (const item of items) store(id, ...item);
}

/** @param {Kind} kind */
function open(kind) {
  if (origin === 'null') {
    throw domError('SecurityError', `Failed to read the '${kind}' property from 'Window': The origin is opaque.`);
  }
  const tab = kind === 'localStorage' ? undefined : hasFrames() ? require('host:frames').tab() : '';
  return createStorage(new Access(kind, { key: storageKey, tab }));
}

/** @type {Partial<Record<Kind, Storage>>} */
const opened = {};

module.exports = {
  Storage,
  copySession,
  /** @returns {Record<string, string>} */
  finalState() {
    // What was stored before the run counts, even if no script looked.
    areaFor({ key: storageKey });
    return Object.fromEntries([...allAreas].map(([name, area]) => [name, area.describe()]));
  },
  get localStorage() {
    return (opened.localStorage ??= open('localStorage'));
  },
  get sessionStorage() {
    return (opened.sessionStorage ??= open('sessionStorage'));
  },
};
