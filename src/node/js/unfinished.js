'use strict';
// Work that builtins hold for the script, which is lost if a signal or `process.exit()` ends the run now.

/** @typedef {{ what: string, where?: string }} Unfinished */

/** @type {(() => Iterable<Unfinished>)[]} */
const sources = [];

/** @param {() => Iterable<Unfinished>} source Asked only when a run is cut short. */
function addSource(source) {
  sources.push(source);
}

const listUnfinished = () => sources.flatMap((source) => [...source()]);

module.exports = { addSource, listUnfinished };
