'use strict';

const { getAttribute, isNode, stateOf } = require('native:dom');
const { defineInterface, domError } = require('../../../web/js/webidl.js');
const collections = require('./collections.js');
const controls = require('./controls.js');
const { elementsOf, listingOf } = require('./form_elements.js');
const { controlsOf, formOf } = require('./form_owner.js');
const { changeAttribute } = require('./mutation.js');
const { toUrl } = require('./reflect.js');

/** @import { Node } from 'native:dom' */

const { NodeList, anyChange, arrayItems, cached, elementCollection, itemsOf, liveList } = collections;

/** @type {(list: object) => Node[]} */
const radiosIn = (list) =>
  Array.from({ length: itemsOf(list).size() }, (_, index) => itemsOf(list).at(index)).filter(
    (control) => controls.typeOf(control) === 'radio',
  );

class RadioNodeList extends NodeList {
  get value() {
    const checked = radiosIn(this).find(controls.isChecked);
    return checked ? controls.valueOf(checked) : '';
  }

  set value(value) {
    const radio = radiosIn(this).find((control) => controls.valueOf(control) === `${value}`);
    if (radio) controls.setChecked(radio, true);
  }
}
defineInterface(RadioNodeList);

/** @param {Node} form */
function createCollection(form) {
  const listing = cached(() => listingOf(form), anyChange);
  /** @param {string} name */
  function named(name) {
    const group = arrayItems(() => listing().withName(name));
    return group.size() > 1 ? liveList(RadioNodeList, group) : group.at(0);
  }
  return elementCollection({ size: () => listing().size(), at: (index) => listing().at(index), named });
}

/** @param {Node} form */
const collectionOf = (form) => (stateOf(form).elements ??= createCollection(form));

/**
 * The control with this name or id, or a list if there are several.
 * @type {(form: Node, name: string) => object | undefined}
 */
const namedControl = (form, name) => itemsOf(collectionOf(form)).named?.(name);

const Form = {
  get elements() {
    return collectionOf(this);
  },
  get length() {
    return itemsOf(collectionOf(this)).size();
  },
  get action() {
    return toUrl(getAttribute(this, 'action') ?? '');
  },
  set action(url) {
    changeAttribute(this, 'action', `${url}`);
  },
  get method() {
    return /^(?:post|dialog)$/.exec(getAttribute(this, 'method')?.toLowerCase() ?? '')?.[0] ?? 'get';
  },
  set method(method) {
    changeAttribute(this, 'method', `${method}`);
  },
  checkValidity() {
    return require('./validity.js').checkAll(controlsOf(this), false);
  },
  reportValidity() {
    return require('./validity.js').checkAll(controlsOf(this), true);
  },
  reset() {
    require('./submission.js').reset(this);
  },
  submit() {
    require('./submission.js').send(this, null);
  },

  /** @param {Node | null} [submitter] */
  requestSubmit(submitter = null) {
    if (submitter !== null && !controls.isSubmitButton(submitter))
      throw new TypeError('The specified element is not a submit button.');
    if (submitter !== null && formOf(submitter) !== this) {
      throw domError('NotFoundError', 'The specified element is not owned by this form element.');
    }
    require('./submission.js').submit(this, submitter);
  },

  [Symbol.iterator]() {
    return elementsOf(this).values();
  },
};

/** The members that a control of the same name hides, as in browsers. Controls are seldom named like the others. */
const HIDDEN_BY_CONTROLS = ['action', 'dir', 'id', 'lang', 'length', 'method', 'name', 'role', 'target', 'title'];

/**
 * Lets `form.email` and `form[0]` find controls. A node cannot be a proxy, so one stands behind the prototype.
 * @param {Function} type
 */
function exposeControls({ prototype }) {
  const members = Object.create(Object.getPrototypeOf(prototype));
  for (const key of HIDDEN_BY_CONTROLS) {
    const descriptor = Object.getOwnPropertyDescriptor(prototype, key);
    if (descriptor && delete prototype[key]) Object.defineProperty(members, key, descriptor);
  }
  /** @type {(target: object, key: string | symbol, form: unknown) => unknown} */
  function get(target, key, form) {
    const mayBeControl = typeof key === 'string' && (!(key in target) || HIDDEN_BY_CONTROLS.includes(key));
    const control =
      mayBeControl &&
      isNode(form) &&
      (/^\d+$/.test(key) ? itemsOf(collectionOf(form)).at(+key) : namedControl(form, key));
    return control || Reflect.get(target, key, form);
  }
  Object.setPrototypeOf(prototype, new Proxy(members, { get }));
}

/**
 * A form's controls by name, for a `with` statement.
 * @param {Node} form
 */
function controlScope(form) {
  const get = (/** @type {object} */ _, /** @type {string | symbol} */ key) =>
    typeof key === 'string' && namedControl(form, key);
  return new Proxy({}, { get, has: (scope, key) => !!get(scope, key) });
}

module.exports = { Form, RadioNodeList, controlScope, exposeControls };
