'use strict';

const { attributeNames, getAttributeNS } = require('native:dom');
const { defineInterface, domError, requireInternal } = require('../../../web/js/webidl.js');
const { changeAttribute } = require('./mutation.js');
const { ATTRIBUTE, checkName } = require('./tags.js');

/** @import { Node } from 'native:dom' */

class DOMStringMap {
  constructor() {
    requireInternal(undefined);
  }
}
defineInterface(DOMStringMap);

const ELEMENT = Symbol('element');
const MAX_REMEMBERED = 1024;

/** @type {Map<string, string>} */
const attributesByKey = new Map();

/**
 * `data-user-id` for `userId`. A key that cannot name an attribute gives ''.
 * @param {string | symbol} key
 */
function toAttribute(key) {
  if (typeof key !== 'string') return '';
  let name = attributesByKey.get(key);
  if (name === undefined) {
    name = /-[a-z]|[\0\t\n\f\r />=]/.test(key)
      ? ''
      : `data-${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    if (attributesByKey.size < MAX_REMEMBERED) attributesByKey.set(key, name);
  }
  return name;
}

/** @type {(map: any, key: string | symbol) => string | null} */
const read = (map, key) => getAttributeNS(map[ELEMENT], toAttribute(key), null);

/** @type {ProxyHandler<any>} */
const DATA_ATTRIBUTES = {
  get: (map, key) => read(map, key) ?? map[key],
  has: (map, key) => read(map, key) !== null || key in map,
  set(map, key, value) {
    if (typeof key !== 'string') return Reflect.set(map, key, value);
    const name = toAttribute(key);
    if (name === '') throw domError('SyntaxError', `'${checkName(key, ATTRIBUTE)}' is not a valid property name.`);
    changeAttribute(map[ELEMENT], name, `${value}`);
    return true;
  },
  deleteProperty(map, key) {
    changeAttribute(map[ELEMENT], toAttribute(key), null);
    return true;
  },
  ownKeys: (map) =>
    attributeNames(map[ELEMENT])
      .filter(([name, namespace]) => namespace === null && /^data-[^A-Z]*$/.test(name))
      .map(([name]) => name.slice('data-'.length).replace(/-([a-z])/g, (_, letter) => letter.toUpperCase())),
  getOwnPropertyDescriptor(map, key) {
    const value = read(map, key);
    return value === null ? undefined : { value, writable: true, enumerable: true, configurable: true };
  },
};

/** @param {Node} element */
const dataset = (element) => new Proxy({ __proto__: DOMStringMap.prototype, [ELEMENT]: element }, DATA_ATTRIBUTES);

module.exports = { DOMStringMap, dataset };
