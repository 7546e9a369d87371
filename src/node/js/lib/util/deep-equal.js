'use strict';
// Deep equality, strict and loose, as `assert` and `util.isDeepStrictEqual` define it.

const { classOf, ownNonIndexKeys } = require('native:inspect');
const { compareBytes } = require('native:text');

/** @type {(value: unknown) => boolean} */
const isObject = (value) => typeof value === 'object' && value !== null;

/** @type {(object: object, key: PropertyKey) => boolean} */
const hasEnumerable = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);

/** @type {(value: any) => Uint8Array} */
const bytesOf = (value) =>
  ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value);

/** @type {(a: any, b: any) => boolean} */
const looselyEqual = (a, b) => Object.is(a, b) || a == b; // eslint-disable-line eqeqeq

/** @type {(value: object) => boolean} */
const isList = (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

class Comparison {
  /** @type {Map<object, Set<object>>} The pairs being compared, which count as equal if they are met again. */
  #open = new Map();

  /**
   * @param {boolean} isStrict
   * @param {boolean} isPartial The first value need only be a part of the second.
   */
  constructor(isStrict, isPartial = false) {
    this.isStrict = isStrict;
    this.isPartial = isPartial;
  }

  /** @type {(a: any, b: any) => boolean} */
  equal(a, b) {
    if (Object.is(a, b)) return true;
    if (!isObject(a) || !isObject(b)) return !this.isStrict && !isObject(a) && !isObject(b) && looselyEqual(a, b);
    if (this.isStrict && !this.isPartial && Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
    if (Object.prototype.toString.call(a) !== Object.prototype.toString.call(b)) return false;

    const partners = this.#open.get(a) ?? new Set();
    if (partners.has(b)) return true;
    this.#open.set(a, partners.add(b));
    const isEqual = this.#sameContents(a, b) && this.#sameProperties(a, b);
    partners.delete(b);
    if (partners.size === 0) this.#open.delete(a);
    return isEqual;
  }

  /** @type {(a: any, b: any) => boolean} */
  #sameContents(a, b) {
    if (this.isPartial && isList(a)) return this.#occursInOrder(a, b);
    if (Array.isArray(a)) return a.length === b.length;
    const kind = classOf(a) ?? '';
    if (kind !== classOf(b) && kind !== 'Proxy' && classOf(b) !== 'Proxy') return false;
    if (kind.startsWith('Float') && !this.isStrict)
      return a.length === b.length && a.every((/** @type {number} */ x, /** @type {number} */ i) => x === b[i]);
    if (ArrayBuffer.isView(a) || kind.endsWith('ArrayBuffer')) return compareBytes(bytesOf(a), bytesOf(b)) === 0;
    if (a instanceof Error) return ['name', 'message', 'cause', 'errors'].every((key) => this.#sameSlot(a, b, key));
    switch (kind) {
      case 'BigInt':
      case 'Boolean':
      case 'Date':
      case 'Number':
      case 'String':
      case 'Symbol':
        return Object.is(a.valueOf(), b.valueOf());
      case 'RegExp':
        return String(a) === String(b) && a.lastIndex === b.lastIndex;
      case 'Map':
      case 'Set':
        return (this.isPartial || a.size === b.size) && this.#sameEntries(a, b, kind === 'Map');
      case 'Promise':
      case 'WeakMap':
      case 'WeakSet':
        return false;
      default:
        return a[Symbol.toStringTag] !== 'URL' || a.href === b.href;
    }
  }

  /** @type {(a: any, b: any, key: string) => boolean} */
  #sameSlot(a, b, key) {
    if (this.isPartial && !a[key]) return true;
    return key in a === key in b && this.equal(a[key], b[key]);
  }

  /** @type {(a: any, b: any) => boolean} */
  #occursInOrder(a, b) {
    let next = 0;
    return a.every((/** @type {unknown} */ item) => {
      while (next < b.length) if (this.equal(item, b[next++])) return true;
      return false;
    });
  }

  /**
   * Entries under the very same key pair off at once. Each of the rest needs a partner of its own.
   * @type {(a: any, b: any, isMap: boolean) => boolean}
   */
  #sameEntries(a, b, isMap) {
    const unmatched = new Map(b.entries());
    const left = [...a.entries()].filter(([key, value]) => {
      const isPaired = b.has(key) && (!isMap || this.equal(value, b.get(key)));
      return !(isPaired && unmatched.delete(key));
    });
    return left.every(([key, value]) => {
      for (const [otherKey, otherValue] of unmatched) {
        if (this.equal(key, otherKey) && (!isMap || this.equal(value, otherValue))) return unmatched.delete(otherKey);
      }
      return false;
    });
  }

  /** @param {object} object */
  #keysOf(object) {
    const hasOwnRuleForItems = ArrayBuffer.isView(object) || (this.isPartial && Array.isArray(object));
    const keys = hasOwnRuleForItems ? ownNonIndexKeys(object, false) : Reflect.ownKeys(object);
    return keys.filter((key) => (this.isStrict || typeof key === 'string') && hasEnumerable(object, key));
  }

  /** @type {(a: any, b: any) => boolean} */
  #sameProperties(a, b) {
    const keys = this.#keysOf(a);
    if (!this.isPartial && keys.length !== this.#keysOf(b).length) return false;
    return keys.every((key) => hasEnumerable(b, key) && this.equal(a[key], b[key]));
  }
}

/** @type {(a: unknown, b: unknown) => boolean} */
const isDeepStrictEqual = (a, b) => new Comparison(true).equal(a, b);

/** @type {(a: unknown, b: unknown) => boolean} */
const isDeepEqual = (a, b) => new Comparison(false).equal(a, b);

/** @type {(whole: unknown, part: unknown) => boolean} */
const containsDeeply = (whole, part) => new Comparison(true, true).equal(part, whole);

module.exports = { containsDeeply, isDeepEqual, isDeepStrictEqual, looselyEqual };
