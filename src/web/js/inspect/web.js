'use strict';
// How inspect shows the web's objects, which keep their state behind getters of their prototypes.

/** @typedef {InstanceType<typeof import('./shapes.js').Shape>} Shape */

/** The getters worth showing, for the interfaces where that is not all of them. */
const SHOWN = new Map([
  ['AbortSignal', ['aborted']],
  ['MessageEvent', ['data']],
  ['Response', ['status', 'statusText', 'ok', 'url']],
  ['Request', ['method', 'url']],
  ['UIEvent', []],
  ['MouseEvent', ['clientX', 'clientY', 'button']],
  ['Storage', []],
]);

/** @param {string} name an interface's */
const shownOf = (name) => (name === 'Event' ? require('host:console').eventAttributes : SHOWN.get(name));

const COLLECTION = /(List|Collection|NodeMap|StringMap|Storage)$/;

/** @type {(value: unknown) => boolean} */
const isBuiltIn = (value) =>
  typeof value === 'function' && Function.prototype.toString.call(value).includes('[native code]');

/**
 * The built-in interfaces that `value` implements, by name, most general first.
 * @param {object} value
 */
function interfacesOf(value) {
  /** @type {[string, object][]} */
  const found = [];
  for (let prototype = Object.getPrototypeOf(value); prototype; prototype = Object.getPrototypeOf(prototype)) {
    const name = Object.getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value;
    if (typeof name === 'string' && isBuiltIn(prototype.constructor)) found.unshift([name, prototype]);
  }
  return new Map(found);
}

/** @param {object} prototype */
const attributesOf = (prototype) =>
  Object.keys(prototype).filter((key) => !key.startsWith('on') && Object.getOwnPropertyDescriptor(prototype, key)?.get);

/**
 * Whether a proxy with this target is one of the host's own collections, whose contents only its traps know.
 * @type {(target: object) => boolean}
 */
const isHostCollection = (target) => [...interfacesOf(target).keys()].some((name) => COLLECTION.test(name));

/** @param {Shape} shape */
function webShape(shape) {
  const { value } = shape;
  const interfaces = interfacesOf(value);
  if (interfaces.size === 0 || Object.hasOwn(value, 'constructor')) return;
  // Builtins keep their own state under symbols.
  shape.keys = shape.keys.filter((key) => typeof key === 'string');
  if (Symbol.iterator in value && typeof value.item === 'function') {
    shape.value = Array.from(value);
    shape.keys = [];
    require('./shapes.js').arrayShape(shape);
  } else if (interfaces.has('Headers') || interfaces.has('FormData')) {
    const pairs = Array.from(value);
    if (pairs.length > 0)
      shape.items = () => pairs.map(([name, item]) => `${shape.child(name)} => ${shape.child(item)}`);
  } else {
    const attributes = [...interfaces].flatMap(([name, prototype]) => shownOf(name) ?? attributesOf(prototype));
    shape.attributes = attributes;
    shape.keys = [...new Set([...attributes, ...shape.keys])];
  }
}

module.exports = { isBuiltIn, isHostCollection, webShape };
