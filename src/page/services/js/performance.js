'use strict';

// `performance` as Chromium has it. A page's milestones, such as `loadEventEnd`, stand for marks. A worker knows only
// their names.

const { globalInterface } = require('native:page');
const { domError, unsupported } = require('../../../web/js/webidl.js');

const isWindow = globalInterface === 'Window';
const loading = () => require('../../window/js/navigation_timing.js');

/** The types of entry that Chromium has besides marks and measures. An observer of one would wait for ever. */
const LACKING =
  /^(?:element|event|first-input|largest-contentful-paint|layout-shift|long-animation-frame|longtask|navigation|paint|resource|visibility-state)$/;

const WINDOW_ATTRIBUTES = {
  get timing() {
    return loading().timing;
  },
  get navigation() {
    return loading().navigation;
  },
};

/** @type {typeof import('host:performance')} */
const service = {
  attributes: isWindow ? WINDOW_ATTRIBUTES : {},
  hostEntries: () => (isWindow ? [loading().navigationEntry] : []),
  entryToJson: ({ detail: _detail, ...common }) => common,

  checkObservable(types) {
    const lacking = types.find((name) => LACKING.test(`${name}`));
    if (lacking) throw unsupported(`observing '${lacking}' entries`);
  },
  disconnectResetsObserver: false,
  // The buffers have no limit, so nothing is ever dropped.
  observerArguments: (isFirstCall) => [isFirstCall ? { droppedEntriesCount: 0 } : {}],

  checkMarkName(name) {
    if (!isWindow || !loading().MILESTONES.includes(name)) return;
    throw domError('SyntaxError', `'${name}' is part of the PerformanceTiming interface, and cannot name a mark.`);
  },
  timeOfReservedName(name) {
    if (!loading().MILESTONES.includes(name)) return undefined;
    if (!isWindow) throw new TypeError(`'${name}' is part of the PerformanceTiming interface, which a worker lacks.`);
    const time = loading().timeOfMilestone(name);
    if (time === undefined) throw domError('InvalidAccessError', `'${name}' is empty: the event has not happened.`);
    return Math.floor(time);
  },
  // Only options may give a time as a number.
  toMeasurePoint: (value) => (value === undefined ? value : `${value}`),
  checkOpenMeasure(detail, duration) {
    if (detail === undefined && duration === undefined) return;
    throw new TypeError("The options of a measure need a 'start' or an 'end'.");
  },
};

module.exports = service;
