'use strict';

// What is particular to a page's console.

/** @type {typeof import('host:console')} */
const service = {
  complain: (message, printError) => printError(message),
  eventAttributes: ['type', 'target', 'isTrusted'],
};

module.exports = service;
