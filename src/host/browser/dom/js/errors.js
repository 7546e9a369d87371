'use strict';

/** @type {(name: string, message: string) => Error} */
function domError(name, message) {
  const { DOMException } = require('../../../common/js/dom_exception.js');
  return new DOMException(message, name);
}

/**
 * The error for something that browsers have and renderloop does not.
 * @param {string} what
 */
function unsupported(what) {
  return domError('NotSupportedError', `renderloop does not support ${what}.`);
}

/**
 * Defines methods that fail by name.
 * @type {(type: Function, names: string[]) => void}
 */
function refuse(type, names) {
  for (const name of names) {
    type.prototype[name] = () => {
      throw unsupported(`${type.name}.${name}()`);
    };
  }
}

module.exports = { domError, refuse, unsupported };
