'use strict';
// The module hooks of a `vm` context, which has no loader.

const { coded } = require('../errors.js');

function importDynamically() {
  const message = 'A dynamic import callback was not specified.';
  return Promise.reject(coded(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING', message));
}

module.exports = { importDynamically };
