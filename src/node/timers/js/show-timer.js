'use strict';

const FIELDS = ['_idleTimeout', '_idleStart', '_onTimeout', '_onImmediate', '_repeat', '_destroyed'];

/**
 * What the console prints for a `Timeout` or an `Immediate`, whose fields are accessors that it would not show.
 * @param {any} timer
 */
function showTimer(timer) {
  const { name } = timer.constructor;
  const fields = FIELDS.filter((field) => field in timer).map((field) => [field, timer[field]]);
  const Shown = { [name]: class {} }[name];
  return Object.assign(new Shown(), Object.fromEntries(fields), timer, { [Symbol('refed')]: timer.hasRef() });
}

module.exports = { showTimer };
