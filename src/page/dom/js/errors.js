'use strict';

const { domError } = require('../../../web/js/webidl.js');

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
