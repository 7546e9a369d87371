'use strict';

// What a document asks of the window that shows it.

const { followLink, location, submitForm } = require('../../window/js/location.js');

/** @type {typeof import('host:navigation')} */
const service = {
  followLink,
  location,
  submitForm,
};

module.exports = service;
