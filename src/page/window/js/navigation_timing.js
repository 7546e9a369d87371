'use strict';

// The navigation entry, `performance.timing` and `performance.navigation`: https://w3c.github.io/navigation-timing/

const { timeOrigin } = require('native:host');
const { PerformanceEntry } = require('../../../web/js/performance_entry.js');
const { INTERNAL, defineInterface, requireInternal } = require('../../../web/js/webidl.js');
const { page } = require('../../dom/js/state.js');

/** The page's clock starts when its text is already there. */
const AT_THE_START = `navigationStart fetchStart domainLookupStart domainLookupEnd connectStart connectEnd requestStart
  responseStart responseEnd domLoading`.split(/\s+/);

/** The first five never happen here. `loading.js` notes the others. */
const LATER = `unloadEventStart unloadEventEnd redirectStart redirectEnd secureConnectionStart domInteractive
  domContentLoadedEventStart domContentLoadedEventEnd domComplete loadEventStart loadEventEnd`.split(/\s+/);

const MILESTONES = [...AT_THE_START, ...LATER];

/**
 * When a milestone was reached, on the clock of `performance.now()`.
 * @type {(name: string) => number | undefined}
 */
const timeOfMilestone = (name) => (AT_THE_START.includes(name) ? 0 : page.milestones[name]);

/**
 * An interface whose attributes are all numbers, and its one instance.
 * @type {(name: string, keys: string[], read: (key: string) => number, constants?: Record<string, number>) => object}
 */
function singleton(name, keys, read, constants) {
  const type = class {
    /** @param {symbol} [key] */
    constructor(key = undefined) {
      requireInternal(key);
    }

    toJSON() {
      return Object.fromEntries(keys.map((key) => [key, read(key)]));
    }
  };
  for (const key of keys) Object.defineProperty(type.prototype, key, { get: () => read(key), configurable: true });
  defineInterface(Object.defineProperty(type, 'name', { value: name }), constants);
  return new type(INTERNAL);
}

const timing = singleton('PerformanceTiming', MILESTONES, (name) => {
  const time = timeOfMilestone(name);
  return time === undefined ? 0 : Math.floor(timeOrigin() + time);
});

const TYPES = ['navigate', 'reload', 'back_forward'];
const readNavigation = (/** @type {string} */ key) => (key === 'type' ? TYPES.indexOf(page.navigationType) : 0);

const navigation = singleton('PerformanceNavigation', ['type', 'redirectCount'], readNavigation, {
  TYPE_NAVIGATE: 0,
  TYPE_RELOAD: 1,
  TYPE_BACK_FORWARD: 2,
  TYPE_RESERVED: 255,
});

/** The entry has these besides most of the milestones. None of them happens here. */
const ALWAYS_ZERO = ['activationStart', 'redirectCount', 'workerStart'];
const ENTRY_NUMBERS = [
  ...MILESTONES.filter((name) => !['navigationStart', 'domLoading'].includes(name)),
  ...ALWAYS_ZERO,
];

class PerformanceNavigationTiming extends PerformanceEntry {
  get duration() {
    return timeOfMilestone('loadEventEnd') ?? 0;
  }

  get initiatorType() {
    return 'navigation';
  }

  get type() {
    return page.navigationType;
  }

  toJSON() {
    const keys = ['duration', 'initiatorType', 'type', ...ENTRY_NUMBERS];
    return { ...super.toJSON(), ...Object.fromEntries(keys.map((key) => [key, Reflect.get(this, key)])) };
  }
}
for (const name of ENTRY_NUMBERS) {
  const get = () => timeOfMilestone(name) ?? 0;
  Object.defineProperty(PerformanceNavigationTiming.prototype, name, { get, configurable: true });
}
defineInterface(PerformanceNavigationTiming);

const navigationEntry = new PerformanceNavigationTiming(INTERNAL, {
  name: page.firstUrl,
  entryType: 'navigation',
  startTime: 0,
  duration: 0,
  detail: null,
});

module.exports = {
  MILESTONES,
  PerformanceNavigation: navigation.constructor,
  PerformanceNavigationTiming,
  PerformanceTiming: timing.constructor,
  navigation,
  navigationEntry,
  timeOfMilestone,
  timing,
};
