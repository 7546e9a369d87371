'use strict';

// The performance timeline as Node has it. `perf-hooks.js` adds the rest of Node's `performance`.

/** @type {typeof import('host:performance')} */
const service = {
  attributes: {},
  hostEntries: () => [],
  entryToJson: ({ detail, ...common }) => ({ ...common, detail }),

  checkObservable(types) {
    const lacking = types.find((name) => name === 'gc' || name === 'net');
    if (lacking) throw require('../../js/lib/errors.js').unsupported(`Observing '${lacking}' entries`);
  },
  disconnectResetsObserver: true,
  observerArguments: () => [],

  checkMarkName: undefined,
  timeOfReservedName: undefined,
  toMeasurePoint: (value) => value,
  checkOpenMeasure: undefined,
};

module.exports = service;
