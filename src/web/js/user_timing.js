'use strict';

// Marks and measures: https://w3c.github.io/user-timing/

const { checkMarkName, checkOpenMeasure, timeOfReservedName, toMeasurePoint } = require('host:performance');
const { now } = require('native:host');
const { PerformanceEntry, PerformanceObserverEntryList, detailOf } = require('./performance_entry.js');
const { PerformanceObserver, clear, find, latestMark, record } = require('./performance_timeline.js');
const { INTERNAL, defineInterface, domError, isObject, requireArguments, toDictionary } = require('./webidl.js');

/** @param {unknown} detail */
function copyOf(detail) {
  return detail === undefined ? null : require('./transfer.js').structuredClone(detail);
}

/** @param {unknown} value */
function toTimestamp(value) {
  const time = Number(value);
  if (time >= 0 && time < Infinity) return time;
  throw new TypeError(`'${value}' is not a valid time stamp.`);
}

class PerformanceMark extends PerformanceEntry {
  /**
   * @param {string} name
   * @param {unknown} [options]
   */
  constructor(name, options = undefined) {
    requireArguments(arguments.length, 1, "construct 'PerformanceMark'");
    name = `${name}`;
    checkMarkName?.(name);
    const { detail, startTime = now() } = toDictionary(options, 'PerformanceMarkOptions');
    const start = toTimestamp(startTime);
    super(INTERNAL, { name, entryType: 'mark', startTime: start, duration: 0, detail: copyOf(detail) });
  }

  get detail() {
    return detailOf(this);
  }
}

class PerformanceMeasure extends PerformanceEntry {
  get detail() {
    return detailOf(this);
  }
}

/** @param {unknown} markOrTime */
function timeOf(markOrTime) {
  if (typeof markOrTime === 'number') return toTimestamp(markOrTime);
  const name = `${markOrTime}`;
  const time = timeOfReservedName?.(name) ?? latestMark(name)?.startTime;
  if (time !== undefined) return time;
  throw domError('SyntaxError', `The mark '${name}' does not exist.`);
}

/** @type {(name: string, options: unknown) => PerformanceMark} */
function mark(name, options) {
  return record(new PerformanceMark(name, options));
}

/**
 * Both ways to call `measure`, as one set of options.
 * @type {(startOrOptions: any, endMark: unknown) => Record<string, unknown>}
 */
function measureOptions(startOrOptions, endMark) {
  if (!isObject(startOrOptions))
    return { start: toMeasurePoint(startOrOptions ?? undefined), end: toMeasurePoint(endMark) };
  const { detail, duration, end, start } = /** @type {any} */ (startOrOptions);
  if (start === undefined && end === undefined) {
    checkOpenMeasure?.(detail, duration);
    return { detail, end: toMeasurePoint(endMark) };
  }
  if (endMark !== undefined) throw new TypeError('A measure takes either options or an end mark.');
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw new TypeError("A measure cannot have all of 'start', 'end' and 'duration'.");
  }
  return { detail, duration, end, start };
}

/** @type {(name: string, startOrOptions: unknown, endMark: unknown) => PerformanceMeasure} */
function measure(name, startOrOptions, endMark) {
  const options = measureOptions(startOrOptions, endMark);
  const [start, end] = [options.start, options.end].map((at) => (at === undefined ? at : timeOf(at)));
  const length = options.duration === undefined ? undefined : Number(options.duration);
  const startTime = start ?? (end !== undefined && length !== undefined ? end - length : 0);
  const duration = length ?? (end ?? now()) - startTime;
  const fields = { name, entryType: 'measure', startTime, duration, detail: copyOf(options.detail) };
  return record(new PerformanceMeasure(INTERNAL, fields));
}

defineInterface(PerformanceMark);
defineInterface(PerformanceMeasure);

module.exports = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
  clear,
  find,
  mark,
  measure,
};
