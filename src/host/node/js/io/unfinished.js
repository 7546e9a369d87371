'use strict';
// Writes that have begun and not ended. They are listed if an exit or a signal ends the run now.

const { callSite } = require('native:node');

/** @typedef {{ describe: () => string | undefined, where: string | undefined }} Write */

/** @type {Set<Write>} */
const writes = new Set();

require('../core/unfinished.js').addSource(function* () {
  for (const { describe, where } of writes) {
    const what = describe();
    if (what !== undefined) yield { what, where };
  }
});

/**
 * Returns the function that ends the write.
 * @param {() => string | undefined} describe
 * @param {string} [where] The line to name, if not the caller's.
 */
function beginWrite(describe, where = callSite()) {
  const write = { describe, where };
  writes.add(write);
  return () => void writes.delete(write);
}

/** @param {number} count */
const countBytes = (count) => `${count} byte${count === 1 ? '' : 's'}`;

module.exports = { beginWrite, countBytes };
