'use strict';

// What is particular to Node's console.

/** @type {typeof import('host:console')} */
const service = {
  complain: (message) => require('../../process/js/warnings.js').emitWarning(message),
  eventAttributes: ['type', 'defaultPrevented', 'cancelable', 'timeStamp'],
};

module.exports = service;
