'use strict';
// How inspect shows the web's objects, which keep their state behind getters: nodes as markup, the rest by name.

const { isNode } = require('native:host');
const { quote } = require('./text.js');

/** @typedef {InstanceType<typeof import('./shapes.js').Shape>} Shape */

/** The getters worth showing, for the interfaces where that is not all of them. */
const SHOWN = new Map([
  ['Event', isNode ? ['type', 'defaultPrevented', 'cancelable', 'timeStamp'] : ['type', 'target', 'isTrusted']],
  ['AbortSignal', ['aborted']],
  ['MessageEvent', ['data']],
  ['Response', ['status', 'statusText', 'ok', 'url']],
  ['Request', ['method', 'url']],
  ['UIEvent', []],
]);
const LONGEST_TEXT = 60;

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

/** @type {(node: any) => string} */
function markupOf(node) {
  if (node.localName === undefined)
    return node.data === undefined ? node.nodeName : `${node.nodeName} ${quote(node.data)}`;
  if (node.attributes === undefined) return `${node.name}=${JSON.stringify(node.value)}`;
  const attributes = Array.from(node.attributes, (attribute) => ` ${markupOf(attribute)}`).join('');
  const text = node.firstElementChild ? undefined : node.textContent.trim();
  const content = text === undefined || text.length > LONGEST_TEXT || text.includes('\n') ? '…' : text;
  return `<${node.localName}${attributes}>${content}</${node.localName}>`;
}

/** @param {Shape} shape */
function webShape(shape) {
  const { value, printer } = shape;
  const interfaces = interfacesOf(value);
  if (interfaces.size === 0 || Object.hasOwn(value, 'constructor')) return;
  // Builtins keep their own state under symbols.
  shape.keys = shape.keys.filter((key) => typeof key === 'string');
  if (interfaces.has('Node')) {
    shape.label = printer.style(markupOf(value), 'special');
    shape.keys = [];
  } else if (Symbol.iterator in value && typeof value.item === 'function') {
    shape.value = Array.from(value);
    shape.keys = [];
    require('./shapes.js').arrayShape(shape);
  } else {
    const attributes = [...interfaces].flatMap(([name, prototype]) => SHOWN.get(name) ?? attributesOf(prototype));
    shape.keys = [...new Set([...attributes, ...shape.keys])];
  }
}

module.exports = { webShape };
