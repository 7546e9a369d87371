'use strict';
// Argument checks that throw as Node's do. The errors load only when one is needed.

const errors = () => require('./errors.js');

/** @typedef {(value: any, name: string) => void} Validator */
/** @typedef {(value: any, name: string, min?: number, max?: number) => void} RangeValidator */

/** @type {Validator} */
function validateFunction(value, name) {
  if (typeof value !== 'function') throw errors().ERR_INVALID_ARG_TYPE(name, 'function', value);
}

/** @type {Validator} */
function validateString(value, name) {
  if (typeof value !== 'string') throw errors().ERR_INVALID_ARG_TYPE(name, 'string', value);
}

/** @type {Validator} */
function validateBoolean(value, name) {
  if (typeof value !== 'boolean') throw errors().ERR_INVALID_ARG_TYPE(name, 'boolean', value);
}

/** @type {Validator} */
function validateArray(value, name) {
  if (!Array.isArray(value)) throw errors().ERR_INVALID_ARG_TYPE(name, 'Array', value);
}

/** @type {Validator} */
function validateObject(value, name) {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) {
    throw errors().ERR_INVALID_ARG_TYPE(name, 'object', value);
  }
}

/** @type {RangeValidator} */
function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') throw errors().ERR_INVALID_ARG_TYPE(name, 'number', value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw errors().ERR_OUT_OF_RANGE(name, bounds.filter(Boolean).join(' && '), value);
}

/** @type {RangeValidator} */
function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value === 'number' && !Number.isInteger(value)) throw errors().ERR_OUT_OF_RANGE(name, 'an integer', value);
  validateNumber(value, name, min, max);
}

/**
 * A signal is always optional, so `undefined` passes.
 * @type {Validator}
 */
function validateAbortSignal(value, name) {
  if (value !== undefined && (value === null || typeof value !== 'object' || !('aborted' in value))) {
    throw errors().ERR_INVALID_ARG_TYPE(name, 'AbortSignal', value);
  }
}

/** @type {(value: unknown, name: string, choices: unknown[]) => void} */
function validateOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  throw errors().ERR_INVALID_ARG_VALUE(name, value, `must be one of: ${shown.join(', ')}`);
}

module.exports = {
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateFunction,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
};
