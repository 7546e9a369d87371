'use strict';

// Object URLs are refused, since there is no `Blob` to make one of.

/** @returns {never} */
function refuse() {
  throw require('../../js/lib/errors.js').unsupported('An object URL');
}

/** @type {typeof import('host:object_urls')} */
const service = {
  createObjectURL: refuse,
  revokeObjectURL: refuse,
};

module.exports = service;
