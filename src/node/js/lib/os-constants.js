'use strict';
// `os.constants`.

const native = require('native:os');

/** @type {(entries: [string, number][]) => Record<string, number>} */
const table = (entries) => Object.assign(Object.create(null), Object.fromEntries(entries));

const priority = table([
  ['PRIORITY_LOW', 19],
  ['PRIORITY_BELOW_NORMAL', 10],
  ['PRIORITY_NORMAL', 0],
  ['PRIORITY_ABOVE_NORMAL', -7],
  ['PRIORITY_HIGH', -14],
  ['PRIORITY_HIGHEST', -20],
]);

module.exports = { errno: table(native.errno), priority, signals: table(native.signals) };
