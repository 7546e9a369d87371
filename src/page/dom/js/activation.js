'use strict';

// What a click does to a link, a label or a control: https://html.spec.whatwg.org/#activation.

const { contains, documentOf, getAttribute, isConnected, isNode, parentOf, stateOf, tagOf } = require('native:dom');
const { noteUnsupported } = require('native:engine');
const { warn } = require('native:page');
const { dispatch, fire } = require('../../../web/js/dispatch.js');
const events = require('../../../web/js/event.js');
const controls = require('./controls.js');
const { fireSimple } = require('./event_tree.js');
const { formOf } = require('./form_owner.js');
const { homeOf } = require('./home.js');
const { changeAttribute } = require('./mutation.js');
const { nearest, query } = require('./selectors.js');
const { isHtml } = require('./tags.js');
const { PointerEvent, fieldsOf, isMouseEvent } = require('./ui_events.js');

/** @import { Node } from 'native:dom' */
/** @typedef {InstanceType<typeof events.Event>} Event */
/**
 * Runs before the listeners, and returns what to do after them.
 * @typedef {(element: Node, event: Event) => (canceled: boolean) => void} Behavior
 */

const INTERACTIVE = 'a[href], button, details, input, label, select, textarea';

/** @type {(act: (element: Node, event: Event) => void) => Behavior} */
const unlessCanceled = (act) => (element, event) => (canceled) => canceled || act(element, event);

/** @param {Node} control */
function announceChange(control) {
  stateOf(control).wasUsed = true;
  fireSimple(control, 'input', { bubbles: true, composed: true });
  fireSimple(control, 'change', { bubbles: true });
}

/**
 * A box is checked during the click's listeners already, and is put back if they cancel it.
 * @type {Behavior}
 */
function check(input) {
  const state = stateOf(input);
  const [was, { indeterminate }] = [controls.isChecked(input), state];
  const isRadio = controls.typeOf(input) === 'radio';
  const previous = isRadio ? require('./radio_groups.js').oneInGroupOf(input, 'checked') : undefined;
  controls.setChecked(input, isRadio || !was);
  state.indeterminate = false;
  return (canceled) => {
    if (canceled) {
      controls.setChecked(previous ?? input, previous !== undefined || was);
      state.indeterminate = indeterminate;
    } else if (isConnected(input) && controls.isChecked(input) !== was) {
      announceChange(input);
    }
  };
}

const press = unlessCanceled((button) => {
  const [form, type] = [formOf(button), controls.typeOf(button)];
  if (form === null || controls.isDisabled(button)) return;
  if (controls.isSubmitButton(button)) require('./submission.js').submit(form, button);
  else if (type === 'reset') require('./submission.js').reset(form);
});

const forwardToControl = unlessCanceled((label, event) => {
  const { target, flags } = events.stateOf(event);
  const control = require('./labels.js').controlOf(label);
  if (control === null || contains(control, target) || (isElement(target) && nearest(target, INTERACTIVE) !== label))
    return;
  const trusted = (flags & events.FLAGS.TRUSTED) !== 0;
  require('./focus.js').focus(control);
  click(control, trusted, fieldsOf(event));
});

const follow = unlessCanceled((link) => {
  if (getAttribute(link, 'download') !== null) return warn(noteUnsupported('renderloop does not support downloads'));
  homeOf(link)
    .load('host:navigation')
    .followLink(
      getAttribute(link, 'href') ?? '',
      getAttribute(link, 'target') ?? baseTarget(link),
      getAttribute(link, 'rel') ?? '',
    );
});

/** @param {Node} node */
function baseTarget(node) {
  const base = query(documentOf(node), 'base[target]');
  return (base && getAttribute(base, 'target')) ?? '';
}

const toggleDetails = unlessCanceled((summary) => {
  const details = parentOf(summary);
  if (!isHtml(details, 'details') || query(details, ':scope > summary') !== summary) return;
  changeAttribute(details, 'open', getAttribute(details, 'open') === null ? '' : null);
});

/** @param {Node} node */
const isElement = (node) => tagOf(node).name !== '';

/** @type {(node: Node) => Behavior | undefined} */
function behaviorOf(node) {
  switch (tagOf(node).html) {
    case 'input':
      return controls.isCheckable(node) ? check : press;
    case 'button':
      return press;
    case 'label':
      return forwardToControl;
    case 'summary':
      return toggleDetails;
    case 'a':
    case 'area':
      return getAttribute(node, 'href') === null ? undefined : follow;
  }
}

/** @type {(path: object[], event: Event) => ((canceled: boolean) => void) | undefined} */
function beginActivation(path, event) {
  if (!isMouseEvent(event)) return;
  for (const node of events.stateOf(event).flags & events.FLAGS.BUBBLES ? path : [path[0]]) {
    const behavior = node !== globalThis && isNode(node) ? behaviorOf(node) : undefined;
    if (behavior) return behavior(node, event);
  }
}

/**
 * A click that no mouse made: a script's, a key's or a label's.
 * @type {(element: Node, trusted: boolean, cause?: object) => void}
 */
function click(element, trusted, cause) {
  const state = stateOf(element);
  if (state.clicking || controls.isDisabled(element)) return;
  const init = { view: globalThis, pointerId: -1, ...cause, bubbles: true, cancelable: true, composed: true };
  state.clicking = true;
  try {
    (trusted ? fire : dispatch)(element, new PointerEvent('click', init));
  } finally {
    state.clicking = false;
  }
}

module.exports = { baseTarget, announceChange, beginActivation, click };
