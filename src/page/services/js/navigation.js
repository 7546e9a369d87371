'use strict';

// What a document asks of the window that shows it.

const { location, navigate, refuseNavigation } = require('../../window/js/location.js');

/** @type {typeof import('host:navigation')} */
const service = {
  location,
  navigate,
  refuseNavigation,
};

module.exports = service;
