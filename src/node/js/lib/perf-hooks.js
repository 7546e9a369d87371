'use strict';
// Node's `perf_hooks`: the web's `performance`, with what Node adds to it.

const { clock, loopTimes } = require('native:process');
const { Performance, performance } = require('../../../web/js/performance.js');
const { defineLazily } = require('./lazy.js');

const timeline = () => require('../../../web/js/user_timing.js');

/** @typedef {{ idle: number, active: number, utilization: number }} Utilization */

/** @type {(idle: number, active: number) => Utilization} */
const utilizationOf = (idle, active) => ({ idle, active, utilization: active / (idle + active) });

/** @returns {Utilization} */
function utilizationSoFar() {
  const [start, idle] = loopTimes();
  if (start < 0) return { idle: 0, active: 0, utilization: 0 };
  return utilizationOf(idle, clock() / 1e6 - start - idle);
}

/**
 * The share of the loop's life that it spent outside poll's wait: in all, since a reading, or between two.
 * @param {Utilization} [first]
 * @param {Utilization} [second]
 */
function eventLoopUtilization(first, second) {
  if (!first || loopTimes()[0] < 0) return utilizationSoFar();
  const [later, earlier] = second ? [first, second] : [utilizationSoFar(), first];
  return utilizationOf(later.idle - earlier.idle, later.active - earlier.active);
}

/** The loop's own milestones. There is no start-up of Node's or V8's to time, so those are at 0. */
const nodeTiming = {
  name: 'node',
  entryType: 'node',
  startTime: 0,
  get duration() {
    return clock() / 1e6;
  },
  nodeStart: 0,
  v8Start: 0,
  environment: 0,
  bootstrapComplete: 0,
  get loopStart() {
    return loopTimes()[0];
  },
  get loopExit() {
    return require('../exit.js').state.exiting ? this.duration : -1;
  },
  get idleTime() {
    return loopTimes()[1];
  },
};

/** @type {(fn: Function, options?: object) => Function} */
const timerify = (fn, options) => require('./timerify.js').timerify(fn, options);

Object.assign(Performance.prototype, { eventLoopUtilization, nodeTiming, timerify });

module.exports = { Performance, performance, eventLoopUtilization, timerify };

defineLazily(module.exports, {
  createHistogram: () => require('./histogram.js').createHistogram,
  monitorEventLoopDelay: () => require('./histogram.js').monitorEventLoopDelay,
  PerformanceEntry: () => timeline().PerformanceEntry,
  PerformanceMark: () => timeline().PerformanceMark,
  PerformanceMeasure: () => timeline().PerformanceMeasure,
  PerformanceObserver: () => timeline().PerformanceObserver,
  PerformanceObserverEntryList: () => timeline().PerformanceObserverEntryList,
});
