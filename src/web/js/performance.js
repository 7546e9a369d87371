'use strict';

const { attributes } = require('host:performance');
const { now, timeOrigin } = require('native:host');
const { EventTarget } = require('./event_target.js');
const { INTERNAL, defineInterface, requireArguments, requireInternal } = require('./webidl.js');

const timeline = () => require('./user_timing.js');

class Performance extends EventTarget {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
    super();
  }

  get timeOrigin() {
    return timeOrigin();
  }

  /**
   * @param {string} name
   * @param {unknown} [options]
   */
  mark(name, options = undefined) {
    requireArguments(arguments.length, 1, "execute 'mark' on 'Performance'");
    return timeline().mark(name, options);
  }

  /**
   * @param {string} name
   * @param {unknown} [startOrOptions]
   * @param {string} [endMark]
   */
  measure(name, startOrOptions = undefined, endMark = undefined) {
    requireArguments(arguments.length, 1, "execute 'measure' on 'Performance'");
    return timeline().measure(`${name}`, startOrOptions, endMark);
  }

  /** @param {string} [name] */
  clearMarks(name = undefined) {
    timeline().clear('mark', name);
  }

  /** @param {string} [name] */
  clearMeasures(name = undefined) {
    timeline().clear('measure', name);
  }

  getEntries() {
    return timeline().find(undefined, undefined);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    return timeline().find(`${type}`, undefined);
  }

  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName(name, type = undefined) {
    return timeline().find(type, `${name}`);
  }

  toJSON() {
    return { timeOrigin: timeOrigin(), ...attributes };
  }
}

// The native itself, so that a timed loop measures no wrapper.
Object.defineProperty(Performance.prototype, 'now', { value: now, writable: true, configurable: true });
Object.defineProperties(Performance.prototype, Object.getOwnPropertyDescriptors(attributes));
defineInterface(Performance);

module.exports = { Performance, performance: new Performance(INTERNAL) };
