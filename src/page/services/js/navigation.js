'use strict';

// What a document asks of the window that shows it.

const { followLink, location, refuseNavigation } = require('../../window/js/location.js');

/** @type {typeof import('host:navigation')} */
const service = {
  followLink,
  location,
  refuseNavigation,
};

module.exports = service;
