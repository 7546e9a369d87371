'use strict';
// A `vm` context: a realm whose globals are the properties of a script's object, and then the language's own.

const { classOf } = require('native:inspect');
const { createRealm } = require('native:vm');

const { defineProperty, deleteProperty, get, getOwnPropertyDescriptor, getPrototypeOf, has, ownKeys, set } = Reflect;

const PLAIN = { writable: true, enumerable: true, configurable: true };

/** V8 gives every context a console, which only an inspector hears. */
const CONSOLE = `assert clear context count countReset debug dir dirxml error group groupCollapsed groupEnd info log profile
  profileEnd table time timeEnd timeLog timeStamp trace warn`;

/** @type {(object: object | null, key: string | symbol) => PropertyDescriptor | undefined} */
function findProperty(object, key) {
  for (; object !== null; object = getPrototypeOf(object)) {
    const found = getOwnPropertyDescriptor(object, key);
    if (found) return found;
  }
  return undefined;
}

/**
 * @param {object} object
 * @param {() => import('native:vm').VmRealm} realm
 * @returns {InterceptorHooks}
 */
function hooksFor(object, realm) {
  const isProxy = classOf(object) === 'Proxy';
  /** @type {(value: unknown) => unknown} */
  const asSeenInside = (value) => (value === object ? realm().global : value);

  /** @type {(key: string | symbol) => PropertyDescriptor | undefined} */
  function describe(key) {
    if (isProxy) {
      const value = get(object, key);
      return value === undefined && !has(object, key) ? undefined : { ...PLAIN, ...findProperty(object, key), value };
    }
    const found = findProperty(object, key);
    if (found === undefined || 'value' in found) return found;
    // The engine would call an accessor with the global as `this`.
    const [read, write] = [() => asSeenInside(get(object, key)), (/** @type {unknown} */ to) => set(object, key, to)];
    return { ...found, get: found.get && read, set: found.set && write };
  }

  /** @type {InterceptorHooks['holderOf']} */
  function holderOf(key) {
    const [found, { standard }] = [describe(key), realm()];
    if (found === undefined) {
      if (!Object.hasOwn(standard, key)) return undefined;
      // A few become plain properties only when they are first read.
      get(standard, key);
      return standard;
    }
    const { get: _get, set: _set, ...data } = found;
    return Object.defineProperty({}, key, 'value' in found ? { ...data, value: asSeenInside(found.value) } : found);
  }

  return {
    holderOf,
    holderOfAll: () => Object.fromEntries([...ownKeys(object), ...ownKeys(realm().standard)].map((key) => [key, 0])),
    define(key, descriptor) {
      const { value, writable, enumerable, configurable } = descriptor;
      const isOnlyValue = 'value' in descriptor && ownKeys(descriptor).length === 1;
      const isAssignment = isOnlyValue ? holderOf(key) !== undefined : writable && enumerable && configurable;
      const isHidden = !isOnlyValue && getOwnPropertyDescriptor(object, key) !== undefined;
      return isAssignment && !isHidden ? set(object, key, value) : defineProperty(object, key, descriptor);
    },
    remove: (key) => deleteProperty(object, key) && deleteProperty(realm().standard, key),
    declare(declared) {
      const { standard } = realm();
      for (const key of ownKeys(declared)) {
        const found = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(declared, key));
        if (!Object.hasOwn(standard, key)) defineProperty(standard, key, { ...found, value: undefined });
        if (found.value !== undefined) set(object, key, found.value);
      }
    },
  };
}

/**
 * Without an `object`, the realm keeps its own global object.
 * @type {(object: object | undefined, hasOwnMicrotasks: boolean) => import('native:vm').VmRealm}
 */
function createContextRealm(object, hasOwnMicrotasks) {
  /** @type {import('native:vm').VmRealm} */
  const realm = createRealm(object && hooksFor(object, () => realm), hasOwnMicrotasks);
  const console = Object.fromEntries(CONSOLE.split(/\s+/).map((name) => [name, () => {}]));
  defineProperty(realm.standard, 'console', { ...PLAIN, enumerable: false, value: console });
  return realm;
}

module.exports = { createContextRealm };
