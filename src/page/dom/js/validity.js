'use strict';

// Constraint validation: https://html.spec.whatwg.org/#constraints.

const { getAttribute, peekState, tagOf } = require('native:dom');
const { INTERNAL, defineInterface, requireInternal } = require('../../../web/js/webidl.js');
const controls = require('./controls.js');
const { fireSimple } = require('./event_tree.js');
const { controlsOf } = require('./form_owner.js');
const { NUMERIC_TYPES } = require('./numeric_inputs.js');
const { hasAttribute } = require('./reflect.js');
const { query } = require('./selectors.js');

/** @import { Node } from 'native:dom' */

const { numberIn, typeOf, valueOf } = controls;
const EMAIL = /^[\w.!#$%&'*+/=?^`{|}~-]+@[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*$/i;

/**
 * The text of a field, or '' for any other control.
 * @param {Node} control
 */
const textOf = (control) => (controls.isTextField(control) ? valueOf(control) : '');

/**
 * NaN, which breaks no limit, unless the control holds a number.
 * @param {Node} control
 */
const numberOf = (control) => controls.toNumber(control, valueOf(control));

/** @type {(control: Node, name: string) => number} */
const limitOf = (control, name) => controls.toNumber(control, getAttribute(control, name));

/**
 * A range of times may pass midnight, and then only a time that breaks both limits is outside it.
 * @type {(control: Node, name: 'min' | 'max') => boolean}
 */
function breaksLimit(control, name) {
  const [number, min, max] = [numberOf(control), limitOf(control, 'min'), limitOf(control, 'max')];
  if (typeOf(control) === 'time' && min > max) return number < min && number > max;
  return typeOf(control) !== 'range' && (name === 'min' ? number < min : number > max);
}

/**
 * For `:in-range` and `:out-of-range`. To Chromium an empty field is in range, with or without limits.
 * @type {(element: Node) => boolean | undefined}
 */
function isInRange(element) {
  if (!NUMERIC_TYPES[typeOf(element)] || !willValidate(element)) return undefined;
  if (typeOf(element) === 'range' || valueOf(element) === '') return true;
  if (Number.isNaN(limitOf(element, 'min')) && Number.isNaN(limitOf(element, 'max'))) return undefined;
  return !breaksLimit(element, 'min') && !breaksLimit(element, 'max');
}

/**
 * Length limits apply only to what the user typed.
 * @param {Node} control
 */
const typedLength = (control) => (peekState(control)?.typed === textOf(control) && textOf(control).length) || NaN;

/** @param {Node} control */
function isMissing(control) {
  const type = typeOf(control);
  if (type === 'radio') {
    const { oneInGroupOf } = require('./radio_groups.js');
    return oneInGroupOf(control, 'required') !== undefined && oneInGroupOf(control, 'checked') === undefined;
  }
  if (!hasAttribute(control, 'required')) return false;
  if (type === 'checkbox') return !controls.isChecked(control);
  return (type.startsWith('select') ? require('./select.js').selectValue(control) : valueOf(control)) === '';
}

/** @param {Node} control */
function isWrongType(control) {
  const [type, text] = [typeOf(control), textOf(control)];
  if (text === '') return false;
  if (type === 'url') return !require('../../../web/js/url.js').URL.canParse(text);
  return (
    type === 'email' &&
    !(hasAttribute(control, 'multiple') ? text.split(',') : [text]).every((part) => EMAIL.test(part.trim()))
  );
}

/** @param {Node} control */
function breaksPattern(control) {
  const [pattern, text] = [getAttribute(control, 'pattern'), textOf(control)];
  try {
    return pattern !== null && text !== '' && !new RegExp(`^(?:${pattern})$`, 'v').test(text);
  } catch {
    return false; // A pattern that does not compile is ignored.
  }
}

/** @param {Node} control */
function isOffStep(control) {
  const type = NUMERIC_TYPES[typeOf(control)];
  if (type === undefined || typeOf(control) === 'range') return false;
  const base = [limitOf(control, 'min'), limitOf(control, 'value')].find(Number.isFinite) ?? type.base;
  const steps = (numberOf(control) - base) / (type.unit * (Math.max(numberIn(control, 'step') ?? 0, 0) || type.step));
  return getAttribute(control, 'step') !== 'any' && Math.abs(steps - Math.round(steps)) > 1e-9;
}

/**
 * Each way to be invalid, with its test and its message.
 * @type {Record<string, [(control: Node) => boolean, string]>}
 */
const PROBLEMS = {
  customError: [(control) => !!peekState(control)?.customError, ''],
  badInput: [
    (control) => typeOf(control) === 'number' && controls.shownText(control) !== valueOf(control),
    'Please enter a number.',
  ],
  valueMissing: [isMissing, 'Please fill out this field.'],
  typeMismatch: [isWrongType, 'Please enter a value of the right type.'],
  patternMismatch: [breaksPattern, 'Please match the requested format.'],
  tooLong: [(control) => typedLength(control) > (numberIn(control, 'maxlength') ?? NaN), 'Please shorten this text.'],
  tooShort: [(control) => typedLength(control) < (numberIn(control, 'minlength') ?? NaN), 'Please lengthen this text.'],
  rangeUnderflow: [(control) => breaksLimit(control, 'min'), 'The value is too small.'],
  rangeOverflow: [(control) => breaksLimit(control, 'max'), 'The value is too large.'],
  stepMismatch: [isOffStep, 'Please enter a valid value.'],
};

/** @param {Node} control */
const problemOf = (control) => Object.values(PROBLEMS).find(([test]) => test(control));

/** @param {Node} element */
function willValidate(element) {
  if (!['button', 'input', 'select', 'textarea'].includes(tagOf(element).html)) return false;
  return (
    !['hidden', 'reset', 'button'].includes(typeOf(element)) &&
    !controls.isDisabled(element) &&
    !hasAttribute(element, 'readonly')
  );
}

/**
 * For `:valid` and `:invalid`. An element that is neither gives `undefined`.
 * @type {(element: Node) => boolean | undefined}
 */
function validityOf(element) {
  if (tagOf(element).html === 'form') return controlsOf(element).every((control) => validityOf(control) !== false);
  if (tagOf(element).html === 'fieldset') return !query(element, ':is(button, input, select, textarea):invalid');
  return willValidate(element) ? !problemOf(element) : undefined;
}

/** @param {Node} control */
const messageOf = (control) =>
  (willValidate(control) && (peekState(control)?.customError || problemOf(control)?.[1])) || '';

/**
 * Fires `invalid` at each invalid control. With `report`, the first that nobody handled gets the focus.
 * @type {(all: Node[], report: boolean) => boolean}
 */
function checkAll(all, report) {
  const invalid = all.filter((control) => validityOf(control) === false);
  const [unhandled] = invalid.filter((control) => fireSimple(control, 'invalid', { cancelable: true }));
  if (report && unhandled) require('./focus.js').focus(unhandled);
  return invalid.length === 0;
}

class ValidityState {
  #control;

  static {
    for (const [name, [test]] of Object.entries(PROBLEMS)) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return test(this.#control);
        },
        configurable: true,
      });
    }
  }

  /**
   * @param {unknown} key
   * @param {Node} control
   */
  constructor(key, control) {
    requireInternal(key);
    this.#control = control;
  }

  get valid() {
    return !problemOf(this.#control);
  }
}
defineInterface(ValidityState);

/** @param {Node} control */
const validityState = (control) => new ValidityState(INTERNAL, control);

module.exports = { ValidityState, checkAll, isInRange, messageOf, validityOf, validityState, willValidate };
