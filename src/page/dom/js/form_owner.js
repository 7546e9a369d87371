'use strict';

// Which form a control belongs to: https://html.spec.whatwg.org/#association-of-controls-and-forms.

const {
  contains,
  documentOf,
  elementById,
  getAttribute,
  isConnected,
  parentOf,
  peekState,
  precedes,
  stateOf,
} = require('native:dom');
const { groupsIn, inTreeOrder } = require('./groups.js');
const { matches, nearest, select } = require('./selectors.js');
const { isHtml } = require('./tags.js');

/** @import { Node } from 'native:dom' */
/** @import { Grouping } from './groups.js' */

const LISTED = 'button, fieldset, input, object, output, select, textarea';

/**
 * A control's `form` attribute, which counts only in a document.
 * @param {Node} control
 */
const formIdOf = (control) => (isConnected(control) ? getAttribute(control, 'form') : null);

/**
 * The form that the parser gave a control outside it, as in `<table><form><tr>`. It lasts while both stay in place.
 * @type {(control: Node) => Node | undefined}
 */
function parsedFormOf(control) {
  const tie = peekState(control)?.parsedForm;
  return tie && parentOf(control) === tie.parent && isConnected(control) && isConnected(tie.form)
    ? tie.form
    : undefined;
}

/** @type {(control: Node, form: Node, parent: Node) => void} */
function associate(control, form, parent) {
  stateOf(control).parsedForm = { form, parent };
  (stateOf(form).parsedControls ??= []).push(control);
}

/** @type {(control: Node) => Node | null} */
function formOf(control) {
  if (!matches(control, LISTED)) return null;
  const id = formIdOf(control);
  if (id === null) return parsedFormOf(control) ?? nearest(control, 'form');
  const named = elementById(documentOf(control), id);
  return isHtml(named, 'form') ? named : null;
}

/** @type {Grouping} */
const BY_FORM_ID = {
  selector: `:is(${LISTED})[form]`,
  attributes: ['form'],
  keysOf: (control) => [getAttribute(control, 'form') ?? ''],
};

/**
 * The controls that may belong to a form for another reason than being inside it.
 * @type {(form: Node) => ReadonlySet<Node>}
 */
function tiedControlsOf(form) {
  const id = isConnected(form) ? getAttribute(form, 'id') : null;
  const named = id ? groupsIn(documentOf(form), BY_FORM_ID).members(id) : new Set();
  const parsed = peekState(form)?.parsedControls;
  return parsed ? new Set([...named, ...parsed]) : named;
}

/** @param {Node} form */
function controlsOf(form) {
  const isOwn = (/** @type {Node} */ control) => formOf(control) === form;
  const inside = select(form, LISTED).filter(isOwn);
  const outside = inTreeOrder(
    [...tiedControlsOf(form)].filter((control) => !contains(form, control) && isOwn(control)),
  );
  const before = outside.filter((control) => precedes(control, form));
  return before.concat(inside, outside.slice(before.length));
}

module.exports = { LISTED, associate, controlsOf, formIdOf, formOf, parsedFormOf, tiedControlsOf };
