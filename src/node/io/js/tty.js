'use strict';
// `tty`. The standard streams are the only terminals.

const { isTerminal } = require('native:terminal');

const tty = { isatty: (/** @type {unknown} */ fd) => (fd === 0 || fd === 1 || fd === 2) && isTerminal(fd) };
require('../../js/lib/errors.js').refuse(tty, 'tty', ['ReadStream', 'WriteStream']);

module.exports = tty;
