'use strict';

// Attributes such as `onclick="…"`, as in https://html.spec.whatwg.org/#event-handler-content-attributes.

const { attributeNames, documentOf, getAttribute, tagOf } = require('native:dom');
const { compileFunction } = require('native:engine');
const { reportException } = require('native:host');
const { eventTypeOf, setHandler, setUncompiledHandler } = require('../../../web/js/handlers.js');
const { atHome } = require('./home.js');
const { page } = require('./state.js');
const { TYPES, WINDOW_TYPES } = require('./handler_types.js');

/** @import { Node } from 'native:dom' */

/** These have an attribute but no property. */
const ATTRIBUTE_ONLY = ['focusin', 'focusout'];

/**
 * A handler sees the members of the document, its form and its element as variables.
 * @param {Node} element
 */
function scopesOf(element) {
  const form = tagOf(element).html === 'form' ? element : require('./form_owner.js').formOf(element);
  const nothing = Object.create(null);
  return [page.document, form ? require('./form.js').controlScope(form) : nothing, form ?? nothing, element];
}

/**
 * @type {(element: Node, name: string, body: string, forWindow: boolean, line?: number) => Function | null}
 */
function compile(element, name, body, forWindow, line) {
  if (documentOf(element) !== page.document || !page.runsScripts) return null;
  const file = line === undefined ? `<${name} attribute>` : page.name;
  const parameters = forWindow && name === 'onerror' ? ['event', 'source', 'lineno', 'colno', 'error'] : ['event'];
  try {
    // On its own first, so that the text cannot close the function around it.
    compileFunction(file, body, parameters, line);
    // The scopes open among the parameters, which errors neither show nor count as columns.
    const scopes = forWindow ? [] : scopesOf(element);
    const entering = scopes.map((_, index) => `with (this[${index}])`).join(' ');
    const opening = `) { ${entering} return function ${name}(${parameters.join(', ')}`;
    return Reflect.apply(compileFunction(file, `${body}\n}`, [opening], line), scopes, []);
  } catch (error) {
    reportException(error);
    return null;
  }
}

const compileAtHome = atHome('./inline_handlers.js', compile);

/**
 * Follows a change of an attribute that starts with "on".
 * @type {(element: Node, name: string, body: string | null, line?: number) => void}
 */
function setInlineHandler(element, name, body, line) {
  const type = eventTypeOf(name);
  const forWindow = ['body', 'frameset'].includes(tagOf(element).html) && WINDOW_TYPES.includes(type);
  if (forWindow ? documentOf(element) !== page.document : !TYPES.includes(type) && !ATTRIBUTE_ONLY.includes(type))
    return;
  const target = forWindow ? globalThis : element;
  if (body === null) setHandler(target, type, null);
  else setUncompiledHandler(target, type, () => compileAtHome(element, name, body, forWindow, line));
}

/**
 * For an element that was parsed or cloned with its attributes.
 * @type {(element: Node, line?: number) => void}
 */
function activateInlineHandlers(element, line) {
  for (const [name] of attributeNames(element)) {
    if (name.startsWith('on')) setInlineHandler(element, name, getAttribute(element, name), line);
  }
}

module.exports = {
  activateInlineHandlers,
  compile,
  setInlineHandler: atHome('./inline_handlers.js', setInlineHandler),
};
