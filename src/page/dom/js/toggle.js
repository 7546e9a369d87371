'use strict';

// Opening and closing a `details` or a `dialog`.

const { contains, isConnected, stateOf } = require('native:dom');
const { queueTask } = require('native:page');
const { fire } = require('../../../web/js/dispatch.js');
const { inNextFrame } = require('./rendering.js');
const { page } = require('./state.js');
const { fireSimple } = require('./event_tree.js');
const { focus, tabOrder } = require('./focus.js');
const { changeAttribute } = require('./mutation.js');
const { ToggleEvent } = require('./other_events.js');
const { hasAttribute } = require('./reflect.js');

/** @import { Node } from 'native:dom' */

/** @type {Node[]} The modal dialogs, the topmost last. */
let modals = [];

/** @param {boolean} isOpen */
const nameOf = (isOpen) => (isOpen ? 'open' : 'closed');

/**
 * Several toggles in a row make one event, in the place of the last.
 * @type {(element: Node, opens: boolean) => void}
 */
function queueToggle(element, opens) {
  const state = stateOf(element);
  const toggle = (state.toggle = { oldState: state.toggle?.oldState ?? nameOf(!opens), newState: nameOf(opens) });
  queueTask(() => {
    if (state.toggle !== toggle) return;
    state.toggle = undefined;
    fire(element, new ToggleEvent('toggle', toggle));
  });
}

/**
 * Returns false if the dialog is that way already, or a listener keeps it from opening.
 * @type {(dialog: Node, opens: boolean) => boolean}
 */
function toggleDialog(dialog, opens) {
  const isDue = () => hasAttribute(dialog, 'open') !== opens;
  const init = { cancelable: opens, oldState: nameOf(!opens), newState: nameOf(opens) };
  if (!isDue() || !fire(dialog, new ToggleEvent('beforetoggle', init)) || !isDue()) return false;
  queueToggle(dialog, opens);
  changeAttribute(dialog, 'open', opens ? '' : null);
  return true;
}

/** @type {(dialog: Node, asModal: boolean) => void} */
function showDialog(dialog, asModal) {
  if (!toggleDialog(dialog, true)) return;
  if (asModal) modals.push(dialog);
  stateOf(dialog).focusedBefore = page.focused;
  const [first] = tabOrder(dialog);
  if (first) focus(first);
}

/** @type {(dialog: Node, result?: unknown) => void} */
function closeDialog(dialog, result) {
  if (!toggleDialog(dialog, false)) return;
  if (result !== undefined) stateOf(dialog).returnValue = `${result}`;
  const { focusedBefore } = stateOf(dialog);
  const hasFocus = modals.includes(dialog) || (page.focused !== null && contains(dialog, page.focused));
  stateOf(dialog).focusedBefore = null;
  modals = modals.filter((modal) => modal !== dialog);
  if (focusedBefore && hasFocus) focus(focusedBefore);
  inNextFrame('events', () => fireSimple(dialog, 'close'));
}

/** @type {(dialog: Node, result?: unknown) => void} */
function requestClose(dialog, result) {
  if (hasAttribute(dialog, 'open') && fireSimple(dialog, 'cancel', { cancelable: true })) closeDialog(dialog, result);
}

/** @param {Node} dialog */
const isModal = (dialog) => modals.includes(dialog) && isConnected(dialog);

/** What Escape does. */
function dismissTopModal() {
  const top = modals.findLast((modal) => isConnected(modal) && hasAttribute(modal, 'open'));
  if (top) requestClose(top);
}

module.exports = { closeDialog, dismissTopModal, isModal, queueToggle, requestClose, showDialog };
