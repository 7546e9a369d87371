'use strict';

// The events of the mouse, the keyboard and the focus.

const { reinitialize, stateOf } = require('../../../web/js/event.js');
const { eventType, fieldsOf } = require('../../../web/js/event_type.js');

const MODIFIERS = { ctrlKey: false, altKey: false, shiftKey: false, metaKey: false };

/** @type {Record<string, string>} */
const MODIFIER_FIELDS = { Control: 'ctrlKey', Alt: 'altKey', Shift: 'shiftKey', Meta: 'metaKey' };

/**
 * @this {object}
 * @param {string} key
 */
function getModifierState(key) {
  return fieldsOf(this)[MODIFIER_FIELDS[key]] === true;
}

/**
 * A legacy `init…Event` method, which takes these fields after the usual three arguments.
 * @param {string[]} keys
 */
function initializer(keys) {
  /**
   * @this {any}
   * @param {string} type
   * @param {boolean} bubbles
   * @param {boolean} cancelable
   * @param {unknown[]} values
   */
  return function (type, bubbles, cancelable, ...values) {
    if (reinitialize(this, type, bubbles, cancelable))
      keys.forEach((key, index) => (fieldsOf(this)[key] = values[index] ?? fieldsOf(this)[key]));
  };
}

const UIEvent = eventType(
  'UIEvent',
  { view: null, detail: 0, which: 0 },
  { members: { initUIEvent: initializer(['view', 'detail']) } },
);

const MOUSE = { screenX: 0, screenY: 0, clientX: 0, clientY: 0, ...MODIFIERS, button: 0, relatedTarget: null };

const MouseEvent = eventType(
  'MouseEvent',
  { ...MOUSE, buttons: 0, movementX: 0, movementY: 0 },
  {
    parent: UIEvent,
    members: {
      get x() {
        return fieldsOf(this).clientX;
      },
      get y() {
        return fieldsOf(this).clientY;
      },
      get offsetX() {
        return fieldsOf(this).clientX;
      },
      get offsetY() {
        return fieldsOf(this).clientY;
      },
      get pageX() {
        return fieldsOf(this).clientX + require('./scrolling.js').positionOf(globalThis).left;
      },
      get pageY() {
        return fieldsOf(this).clientY + require('./scrolling.js').positionOf(globalThis).top;
      },
      get which() {
        const event = /** @type {any} */ (this);
        const isHover = event.isTrusted && !/down|up|click/.test(stateOf(event).type);
        return isHover ? 0 : fieldsOf(event).button + 1;
      },
      getModifierState,
      initMouseEvent: initializer(['view', 'detail', ...Object.keys(MOUSE)]),
    },
  },
);

const PointerEvent = eventType(
  'PointerEvent',
  { pointerId: 0, pointerType: '', isPrimary: false, width: 1, height: 1, pressure: 0, tiltX: 0, tiltY: 0, twist: 0 },
  { parent: MouseEvent },
);

const WheelEvent = eventType(
  'WheelEvent',
  { deltaX: 0, deltaY: 0, deltaZ: 0, deltaMode: 0 },
  {
    parent: MouseEvent,
    constants: { DOM_DELTA_PIXEL: 0, DOM_DELTA_LINE: 1, DOM_DELTA_PAGE: 2 },
  },
);

const KeyboardEvent = eventType(
  'KeyboardEvent',
  { key: '', code: '', location: 0, repeat: false, isComposing: false, keyCode: 0, charCode: 0, ...MODIFIERS },
  {
    parent: UIEvent,
    members: {
      get which() {
        return fieldsOf(this).keyCode;
      },
      getModifierState,
      initKeyboardEvent: initializer(['view', 'key', 'location', ...Object.keys(MODIFIERS)]),
    },
    constants: {
      DOM_KEY_LOCATION_STANDARD: 0,
      DOM_KEY_LOCATION_LEFT: 1,
      DOM_KEY_LOCATION_RIGHT: 2,
      DOM_KEY_LOCATION_NUMPAD: 3,
    },
  },
);

/** @param {object} event */
const isMouseEvent = (event) =>
  Object.prototype.isPrototypeOf.call(MouseEvent.prototype, event) || isForeignMouseEvent(event) === true;
const isForeignMouseEvent = require('../../../web/js/webidl.js').shareBrand(MouseEvent, () => true);

module.exports = {
  CompositionEvent: eventType('CompositionEvent', { data: '' }, { parent: UIEvent }),
  DragEvent: eventType('DragEvent', { dataTransfer: null }, { parent: MouseEvent }),
  FocusEvent: eventType('FocusEvent', { relatedTarget: null }, { parent: UIEvent }),
  InputEvent: eventType('InputEvent', { data: null, inputType: '', isComposing: false }, { parent: UIEvent }),
  TextEvent: eventType('TextEvent', { data: '' }, { parent: UIEvent }),
  KeyboardEvent,
  MouseEvent,
  PointerEvent,
  UIEvent,
  WheelEvent,
  fieldsOf,
  isMouseEvent,
};
