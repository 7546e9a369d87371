'use strict';

// The pseudo-classes that depend on more than the tree. With `NEVER`, they are all that Chromium accepts.

const { contains, documentOf, elementById, getAttribute, peekState, tagOf } = require('native:dom');
const { page } = require('./state.js');
const { escapeIdentifier, matches, query } = require('./selectors.js');
const { SVG, asciiLowercase } = require('./tags.js');

/** @import { Node, PseudoClass } from 'native:dom' */

/** States of the browser's own parts, and those that only a feature which we refuse could bring about. */
const NEVER = `active-view-transition active-view-transition-type() autofill corner-present current decrement
  double-button end fullscreen future horizontal host-context() increment interest-source interest-target
  navigation-source no-button past picture-in-picture popover-open single-button start state() target-after
  target-before target-current unbounded vertical visited window-inactive xr-overlay -webkit-autofill -webkit-drag
  -webkit-full-page-media -webkit-full-screen -webkit-full-screen-ancestor`;

const CAN_BE_REQUIRED = `select, textarea,
  input:not([type=hidden], [type=range], [type=color], [type=submit], [type=image], [type=reset], [type=button])`;

const controls = () => require('./controls.js');
const inherited = () => require('./inherited.js');
const validity = () => require('./validity.js');

/** @param {Node} element */
function isLink(element) {
  const { html, name, namespace } = tagOf(element);
  if (namespace === SVG) return name === 'a' && matches(element, '[*|href]');
  return (html === 'a' || html === 'area') && getAttribute(element, 'href') !== null;
}

/**
 * https://html.spec.whatwg.org/#the-indicated-part-of-the-document
 * @param {Node} document
 */
function targetIn(document) {
  if (document !== page.document || page.fragment === '') return null;
  const { URLSearchParams } = require('../../../web/js/url.js');
  const decoded = new URLSearchParams(`=${page.fragment.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
  const find = (/** @type {string} */ name) =>
    elementById(document, name) ?? query(document, `a[name=${escapeIdentifier(name)}]`);
  return find(page.fragment) ?? find(decoded);
}

/**
 * A label passes the mouse's states on to its control.
 * @type {(chain: Node[]) => Set<Node | null>}
 */
function withControls(chain) {
  const labels = chain.filter((node) => tagOf(node).html === 'label');
  return new Set([...chain, ...labels.map((label) => require('./labels.js').controlOf(label))]);
}

/** @type {PseudoClass} */
function isDefault(element, notes) {
  if (tagOf(element).html === 'option') return getAttribute(element, 'selected') !== null;
  if (controls().isCheckable(element)) return getAttribute(element, 'checked') !== null;
  const { controlsOf, formOf } = require('./form_owner.js');
  const form = controls().isSubmitButton(element) ? formOf(element) : null;
  if (form === null) return false;
  const buttons = (notes.defaultButtons ??= new Map());
  if (!buttons.has(form)) buttons.set(form, controlsOf(form).find(controls().isSubmitButton));
  return buttons.get(form) === element;
}

/** @type {(element: Node, notes: Record<string, any>) => boolean} */
function isWritable(element, notes) {
  if (!matches(element, 'input, textarea')) return tagOf(element).html !== '' && inherited().isInEditor(element, notes);
  const isDate = matches(element, '[type=date], [type=month], [type=week], [type=time], [type=datetime-local]');
  return isDate ? !matches(element, '[readonly], :disabled') : controls().isEditable(element);
}

/** @param {Node} element */
const isRequired = (element) => getAttribute(element, 'required') !== null && matches(element, CAN_BE_REQUIRED);

/**
 * Whether the user has changed a field, or tried to submit its form.
 * @param {Node} element
 */
const wasUsed = (element) => !!peekState(element)?.wasUsed && matches(element, 'input, select, textarea');

/** @type {Record<string, PseudoClass>} */
const PSEUDO_CLASSES = Object.setPrototypeOf(
  /** @satisfies {Record<string, PseudoClass>} */ ({
    'any-link': isLink,
    '-webkit-any-link': isLink,
    link: isLink,
    defined: (element) => !tagOf(element).html || !(tagOf(element).html.includes('-') || matches(element, '[is]')),
    target: (element, notes) => (notes.target ??= [targetIn(documentOf(element))])[0] === element,
    'lang()': (element, notes, range) =>
      `${asciiLowercase(inherited().languageOf(element, notes))}-`.startsWith(`${asciiLowercase(range)}-`),
    'dir()': (element, notes, direction) => inherited().directionOf(element, notes) === asciiLowercase(direction),
    open: (element) => matches(element, ':is(details, dialog)[open]'),
    modal: (element) => tagOf(element).html === 'dialog' && require('./toggle.js').isModal(element),

    hover: (element, notes) => (notes.hovered ??= withControls(page.hovered)).has(element),
    active: (element, notes) => (notes.pressed ??= withControls(page.pressed)).has(element),
    focus: (element) => element === page.focused,
    'focus-visible': (element, notes) =>
      element === page.focused && (!page.usedMouseLast || isWritable(element, notes)),
    'focus-within': (element) => page.focused !== null && contains(element, page.focused),

    checked: (element) => controls().matchesChecked(element),
    default: isDefault,
    indeterminate: (element) => controls().isIndeterminate(element),
    disabled: (element) => controls().isDisabled(element),
    enabled: (element) => controls().canBeDisabled(element) && !controls().isDisabled(element),
    required: isRequired,
    optional: (element) => matches(element, 'button, input, select, textarea') && !isRequired(element),
    'read-write': isWritable,
    'read-only': (element, notes) => tagOf(element).html !== '' && !isWritable(element, notes),
    'placeholder-shown': (element) =>
      matches(element, '[placeholder]') && controls().isTextField(element) && !controls().shownText(element),
    valid: (element) => validity().validityOf(element) === true,
    invalid: (element) => validity().validityOf(element) === false,
    'user-valid': (element) => wasUsed(element) && validity().validityOf(element) === true,
    'user-invalid': (element) => wasUsed(element) && validity().validityOf(element) === false,
    'in-range': (element) => validity().isInRange(element) === true,
    'out-of-range': (element) => validity().isInRange(element) === false,
  }),
  null,
);
for (const key of NEVER.split(/\s+/)) PSEUDO_CLASSES[key] = () => false;

module.exports = { PSEUDO_CLASSES };
