'use strict';

// Finds the radio buttons that share a name and a form: https://html.spec.whatwg.org/#radio-button-group.

const { getAttribute, parentOf, stateOf } = require('native:dom');
const { rootOf } = require('./compare.js');
const { isChecked } = require('./controls.js');
const { formIdOf, formOf, parsedFormOf } = require('./form_owner.js');
const { groupsIn, inTreeOrder } = require('./groups.js');
const { hasAttribute } = require('./reflect.js');
const { nearest } = require('./selectors.js');

/** @import { Node } from 'native:dom' */
/** @typedef {keyof typeof KINDS} Kind */

/** The buttons that can be found without going through their whole group. */
const KINDS = {
  any: () => true,
  checked: isChecked,
  required: (/** @type {Node} */ radio) => hasAttribute(radio, 'required'),
};

/** The owner of the buttons whose form can change without their moving. */
const TIED = 'tied';

let formsNumbered = 0;

/** @type {(form: Node | null) => string} */
const keyOfForm = (form) => (form === null ? 'none' : `${(stateOf(form).number ??= formsNumbered++)}`);

/**
 * Each owner that a button may have until it next moves or changes.
 * @param {Node} radio
 */
function possibleOwners(radio) {
  const [id, parsed] = [formIdOf(radio), parsedFormOf(radio)];
  if (id !== null) return [`#${id}`, TIED];
  const around = keyOfForm(nearest(radio, 'form'));
  return parsed ? [keyOfForm(parsed), around] : [around];
}

/** @type {import('./groups.js').Grouping} */
const BY_GROUP = {
  selector: 'input[type=radio i][name]',
  attributes: ['checked', 'form', 'name', 'required', 'type'],
  keysOf(radio) {
    const [name, owners] = [getAttribute(radio, 'name'), possibleOwners(radio)];
    const kinds = Object.entries(KINDS).filter(([, test]) => test(radio));
    return kinds.flatMap(([kind]) => owners.map((owner) => `${kind} ${owner} ${name}`));
  },
};

/**
 * Up to `most` buttons of one kind in a button's group, in no particular order.
 * @type {(radio: Node, kind: Kind, most?: number) => Node[]}
 */
function inGroupOf(radio, kind, most = Infinity) {
  const name = getAttribute(radio, 'name');
  if (!name || parentOf(radio) === null) return [radio].filter(KINDS[kind]);
  const [form, groups] = [formOf(radio), groupsIn(rootOf(radio), BY_GROUP)];
  const found = [];
  for (const owner of [keyOfForm(form), form === null ? TIED : `#${getAttribute(form, 'id')}`]) {
    for (const other of groups.members(`${kind} ${owner} ${name}`)) {
      if (formOf(other) === form && getAttribute(other, 'name') === name && found.push(other) === most) return found;
    }
  }
  return found;
}

/** @type {(radio: Node, kind: Kind) => Node | undefined} */
const oneInGroupOf = (radio, kind) => inGroupOf(radio, kind, 1)[0];

/** @param {Node} radio */
const radioGroup = (radio) => inTreeOrder(inGroupOf(radio, 'any'));

module.exports = { inGroupOf, oneInGroupOf, radioGroup };
