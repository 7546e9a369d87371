'use strict';

// The conversions and class conventions that WebIDL gives every web API.

const { acrossRealms } = require('native:engine');

const errors = () => require('host:errors');

/** Passed by builtins to a constructor that scripts may not call. */
const INTERNAL = Symbol('internal');

/**
 * The method that makes an interface cloneable. It returns `[module, state]`, where the module, a path below
 * `src`, exports `revive(state)`.
 */
const cloneAs = acrossRealms('cloneAs', Symbol('cloneAs'));

/** @type {WeakMap<object, string>} */
const interfaceNames = acrossRealms('interface names', new WeakMap());

/** @type {Readonly<Record<string, any>>} */
const EMPTY = Object.freeze(Object.create(null));

/** What every class has, unlike an interface's static members. */
const CLASS_OWN = ['length', 'name', 'prototype'];

/**
 * Makes a `DOMException`. Its module loads with the first.
 * @type {(name: string, message: string) => Error}
 */
const domError = (name, message) => new (require('./dom_exception.js').DOMException)(message, name);

/** @param {string} message */
const typeError = (message) => errors().invalidArgument(message);

/**
 * The error for something that the real runtime has and renderloop does not.
 * @param {string} what
 */
const unsupported = (what) => errors().unsupported(what);

/**
 * Defines methods that fail by name.
 * @type {(type: Function, names: string[]) => void}
 */
function refuse(type, names) {
  for (const name of names) {
    type.prototype[name] = () => {
      throw unsupported(`${type.name}.${name}()`);
    };
  }
}

/** @param {unknown} key */
function requireInternal(key) {
  if (key !== INTERNAL) throw errors().illegalConstructor();
}

/**
 * Checks the `this` of one of the global object's operations, which may also be called bare.
 * @param {unknown} receiver
 */
function requireGlobal(receiver) {
  if ((receiver ?? globalThis) !== globalThis) throw errors().illegalInvocation();
}

/**
 * @param {number} given
 * @param {number} needed
 * @param {string} action such as "execute 'mark' on 'Performance'"
 */
function requireArguments(given, needed, action) {
  if (given >= needed) return;
  const noun = needed === 1 ? 'argument' : 'arguments';
  throw errors().missingArgument(`Failed to ${action}: ${needed} ${noun} required, but only ${given} present.`);
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isObject(value) {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

/**
 * @param {unknown} value
 * @param {string} action
 */
function requireCallback(value, action) {
  if (typeof value !== 'function') throw typeError(`Failed to ${action}: parameter 1 is not of type 'Function'.`);
}

/**
 * @param {unknown} value
 * @param {string} type the dictionary's name
 * @returns {Readonly<Record<string, any>>}
 */
function toDictionary(value, type) {
  if (value === undefined || value === null) return EMPTY;
  if (!isObject(value)) throw typeError(`The provided value is not of type '${type}'.`);
  return value;
}

/**
 * @param {any} value
 * @returns {any[]}
 */
function toSequence(value) {
  if (!isObject(value) || !(Symbol.iterator in value)) {
    throw typeError('The provided value cannot be converted to a sequence.');
  }
  return [.../** @type {Iterable<any>} */ (value)];
}

/**
 * @template {string} T
 * @param {unknown} value
 * @param {readonly T[]} allowed
 * @param {string} type the enumeration's name
 * @returns {T}
 */
function toEnum(value, allowed, type) {
  const text = /** @type {T} */ (`${value}`);
  if (allowed.includes(text)) return text;
  throw new TypeError(`The provided value '${text}' is not a valid enum value of type ${type}.`);
}

/**
 * Converts to `[EnforceRange] unsigned long long`.
 * @param {any} value
 */
function toEnforcedInteger(value) {
  const number = Math.trunc(+value);
  if (number >= 0 && number <= Number.MAX_SAFE_INTEGER) return number + 0;
  throw new TypeError("Value is outside the 'unsigned long long' value range.");
}

/**
 * Gives a class an interface's looks: enumerable members, a string tag, and constants on both class and prototype.
 * @param {Function} type
 * @param {Record<string, number>} [constants]
 */
function defineInterface(type, constants = EMPTY) {
  const { prototype } = type;
  interfaceNames.set(prototype, type.name);
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  for (const key of Object.getOwnPropertyNames(type)) {
    if (!CLASS_OWN.includes(key)) Object.defineProperty(type, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: type.name, configurable: true });
  for (const key in constants) {
    const constant = { value: constants[key], enumerable: true };
    Object.defineProperty(type, key, constant);
    Object.defineProperty(prototype, key, constant);
  }
}

/**
 * The interface that an object implements, if it is one of the host's.
 * @param {object} object
 * @returns {string | undefined}
 */
function interfaceNameOf(object) {
  let prototype = Object.getPrototypeOf(object);
  while (prototype !== null && !interfaceNames.has(prototype)) prototype = Object.getPrototypeOf(prototype);
  return interfaceNames.get(prototype);
}

/**
 * Each realm has its own classes, with private fields that no other can read. This offers the others `read`, which knows
 * this realm's instances of `type`. It returns a function that asks theirs, and gives `undefined` for anything else.
 * @type {<T>(type: Function, read: (instance: any) => T) => (value: object) => T | undefined}
 */
function shareBrand(type, read) {
  const brand = acrossRealms(`brand of ${type.name}`, { readers: new WeakMap(), realms: 0 });
  brand.readers.set(type.prototype, read);
  brand.realms++;
  return (value) => {
    if (brand.realms === 1) return undefined;
    let prototype = Object.getPrototypeOf(value);
    while (prototype !== null && !brand.readers.has(prototype)) prototype = Object.getPrototypeOf(prototype);
    return brand.readers.get(prototype)?.(value);
  };
}

module.exports = {
  INTERNAL,
  cloneAs,
  defineInterface,
  domError,
  interfaceNameOf,
  isObject,
  refuse,
  requireArguments,
  requireCallback,
  requireGlobal,
  requireInternal,
  shareBrand,
  toDictionary,
  toEnforcedInteger,
  toEnum,
  toSequence,
  typeError,
  unsupported,
};
