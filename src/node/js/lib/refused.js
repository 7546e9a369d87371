'use strict';

/**
 * Stands in for a function of Node's that we lack, without loading the errors until it is called.
 * @param {string} name
 * @returns {() => never}
 */
const refused = (name) => () => {
  throw require('./errors.js').unsupported(name);
};

module.exports = { refused };
