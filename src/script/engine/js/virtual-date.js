'use strict';
// Puts `Date` on the loop's clock. Only the virtual clock needs this.

const { now, noteCalendarRead } = require('native:determinism');

const { construct, apply } = Reflect;
const { getTime, toString } = Date.prototype;

const VirtualDate = new Proxy(Date, {
  apply: () => toCalendar(toString, new Date(now()), []),
  construct: (_, args, target) => construct(Date, args.length > 0 ? args : [now()], target),
});

/**
 * @param {Function} method
 * @param {Date} date
 * @param {unknown[]} args
 */
function toCalendar(method, date, args) {
  noteCalendarRead(apply(getTime, date, []));
  return apply(method, date, args);
}

Date.now = now;
Date.prototype.constructor = VirtualDate;
globalThis.Date = VirtualDate;

/** @type {any} */
const methods = Date.prototype;
for (const name of Object.getOwnPropertyNames(methods)) {
  if (name !== 'getTime' && (name.startsWith('get') || name.endsWith('String'))) {
    methods[name] = new Proxy(methods[name], { apply: toCalendar });
  }
}
