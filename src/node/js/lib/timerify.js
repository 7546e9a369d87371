'use strict';
// `performance.timerify`.

const { now } = require('native:host');
const { PerformanceEntry } = require('../../../web/js/performance_entry.js');
const { record } = require('../../../web/js/performance_timeline.js');
const { INTERNAL } = require('../../../web/js/webidl.js');
const { ERR_INVALID_ARG_TYPE } = require('./errors.js');
const { validateFunction, validateObject } = require('./validators.js');

/** @type {(fn: Function, options?: any) => Function} */
function timerify(fn, options = {}) {
  validateFunction(fn, 'fn');
  validateObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && !(histogram instanceof require('./histogram.js').RecordableHistogram)) {
    throw ERR_INVALID_ARG_TYPE('options.histogram', 'RecordableHistogram', histogram);
  }

  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  function timerified(...args) {
    const startTime = now();
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    const finish = () => {
      const fields = { name: fn.name, entryType: 'function', startTime, duration: now() - startTime, detail: args };
      histogram?.record(Math.max(1, Math.ceil(fields.duration * 1e6)));
      record(Object.assign(new PerformanceEntry(INTERNAL, fields), args, { detail: args }));
    };
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: fn.length },
    name: { value: `timerified ${fn.name}` },
  });
}

module.exports = { timerify };
