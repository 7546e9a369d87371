'use strict';
// Node's `perf_hooks`: the web's `performance`, with what Node adds to it.

const { clock, loopTimes } = require('native:process');
const { Performance, performance } = require('../../../common/js/performance.js');
const { refused } = require('./refused.js');

const timeline = () => require('../../../common/js/user_timing.js');

/** @typedef {{ idle: number, active: number, utilization: number }} Utilization */

/** @returns {Utilization} */
function utilizationSoFar() {
  const [start, idle] = loopTimes();
  if (start < 0) return { idle: 0, active: 0, utilization: 0 };
  const elapsed = clock() / 1e6 - start;
  return { idle, active: elapsed - idle, utilization: 1 - idle / elapsed };
}

/**
 * The share of the loop's life that it spent outside poll's wait: in all, since a reading, or between two.
 * @param {Utilization} [first]
 * @param {Utilization} [second]
 */
function eventLoopUtilization(first, second) {
  if (!first) return utilizationSoFar();
  const [later, earlier] = second ? [first, second] : [utilizationSoFar(), first];
  const [idle, active] = [later.idle - earlier.idle, later.active - earlier.active];
  return { idle, active, utilization: active / (idle + active) };
}

Object.assign(Performance.prototype, { eventLoopUtilization, timerify: refused('perf_hooks.timerify') });

module.exports = {
  Performance,
  performance,
  eventLoopUtilization,
  createHistogram: refused('perf_hooks.createHistogram'),
  monitorEventLoopDelay: refused('perf_hooks.monitorEventLoopDelay'),
  timerify: refused('perf_hooks.timerify'),
  get PerformanceEntry() {
    return timeline().PerformanceEntry;
  },
  get PerformanceMark() {
    return timeline().PerformanceMark;
  },
  get PerformanceMeasure() {
    return timeline().PerformanceMeasure;
  },
  get PerformanceObserver() {
    return timeline().PerformanceObserver;
  },
  get PerformanceObserverEntryList() {
    return timeline().PerformanceObserverEntryList;
  },
};
