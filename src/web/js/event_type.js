'use strict';

// Most event interfaces only add read-only fields, which their constructor copies from its second argument.

const { Event, stateOf } = require('./event.js');
const { defineInterface, requireArguments } = require('./webidl.js');

/**
 * The fields of an event, which it keeps in its state.
 * @type {(event: any) => Record<string, any>}
 */
const fieldsOf = (event) => (stateOf(event).fields ??= {});

/**
 * Converts as the type of the default suggests.
 * @type {(value: any, fallback: unknown) => unknown}
 */
function convert(value, fallback) {
  if (value === undefined) return fallback;
  if (typeof fallback === 'number') return +value;
  if (typeof fallback === 'string') return `${value}`;
  return typeof fallback === 'boolean' ? !!value : value;
}

/**
 * @param {string} name
 * @param {Record<string, unknown>} defaults the fields
 * @param {{ parent?: any, members?: object, constants?: Record<string, number> }} [more]
 * @returns {typeof Event}
 */
function eventType(name, defaults, { parent = Event, members = {}, constants } = {}) {
  const type = class extends parent {
    /**
     * @param {string} eventName
     * @param {any} [init]
     */
    constructor(eventName, init = undefined) {
      requireArguments(arguments.length, 1, `construct '${name}'`);
      super(eventName, init);
      const fields = fieldsOf(this);
      for (const key in defaults) fields[key] = convert(init?.[key], defaults[key]);
    }
  };
  for (const key in defaults) {
    Object.defineProperty(type.prototype, key, {
      get() {
        return fieldsOf(this)[key];
      },
      configurable: true,
    });
  }
  Object.defineProperties(type.prototype, Object.getOwnPropertyDescriptors(members));
  defineInterface(Object.defineProperty(type, 'name', { value: name }), constants);
  return /** @type {any} */ (type);
}

module.exports = { eventType, fieldsOf };
