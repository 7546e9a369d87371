'use strict';

// Keeps the list of a form's `elements` up to date.

const { documentOf, elementById, getAttribute, stateOf } = require('native:dom');
const { anyChange, cachedItems, nameIndex } = require('./collections.js');
const controls = require('./controls.js');
const { LISTED, controlsOf, formIdOf, formOf, tiedControlsOf } = require('./form_owner.js');
const { groupsIn, namedIn, namesOf } = require('./groups.js');
const { Search, search } = require('./search.js');
const { escapeIdentifier } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

/** @param {Node} control */
const isNoImage = (control) => controls.typeOf(control) !== 'image';

/** @param {Node} form */
const elementsOf = (form) => controlsOf(form).filter(isNoImage);

/**
 * Whether a control is one of a form's elements for no other reason than being inside it.
 * @type {(control: Node, form: Node) => boolean}
 */
const isHeldBy = (control, form) => formIdOf(control) === null && formOf(control) === form && isNoImage(control);

/** @type {import('./groups.js').Grouping} */
const BY_NAME = {
  selector: LISTED,
  attributes: ['form', 'id', 'name', 'type'],
  keysOf: (control, form) => (isHeldBy(control, form) ? namesOf(control) : []),
};

/** @typedef {{ size(): number, at(index: number): Node | undefined, withName(name: string): Node[] }} Listing */

/** A form with no more controls outside it than this lists them all again after a change. */
const FEW_OUTSIDE = 16;

/** @type {(form: Node) => Listing} */
function listInside(form) {
  const held = search(form, LISTED, { attributes: ['form', 'type'], test: (control) => isHeldBy(control, form) });
  return {
    size: () => held.size(),
    at: (index) => held.at(index),
    withName: (name) => groupsIn(form, BY_NAME).sorted(name),
  };
}

/** @type {(form: Node) => Listing} */
function listAgain(form) {
  const all = cachedItems(() => elementsOf(form), anyChange);
  return { ...all, withName: nameIndex(all) };
}

/**
 * It holds for as long as `id` names the form.
 * @type {(form: Node, id: string) => Listing}
 */
function listInDocument(form, id) {
  const [document, name] = [documentOf(form), escapeIdentifier(id)];
  const test = (/** @type {Node} */ control) => formOf(control) === form && isNoImage(control);
  const all = new Search(document, `:is(${LISTED}):is([form=${name}], #${name} *)`, {
    attributes: ['form', 'type'],
    test,
  });
  return {
    size: () => all.size(),
    at: (index) => all.at(index),
    withName: (key) => namedIn(document, key).filter(test),
  };
}

/**
 * Picks the cheapest way to keep up with the controls that the form has now.
 * @type {(form: Node) => Listing}
 */
function listingOf(form) {
  const [state, tied, id] = [stateOf(form), tiedControlsOf(form).size, getAttribute(form, 'id') ?? ''];
  if (tied === 0) return (state.listedInside ??= listInside(form));
  const document = documentOf(form);
  if (tied <= FEW_OUTSIDE || state.parsedControls || elementById(document, id) !== form)
    return (state.listedAgain ??= listAgain(form));
  const known = state.listedInDocument;
  if (known?.id !== id || known.document !== document)
    state.listedInDocument = { id, document, ...listInDocument(form, id) };
  return state.listedInDocument;
}

module.exports = { elementsOf, listingOf };
