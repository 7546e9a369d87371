'use strict';

// Turns a port's message into a `message` event.
//
// Most of an event's cost is its state, which the engine builds a property at a time, and most messages have one plain
// listener. Such a message gets a state with only what differs from one to the next, and skips the general dispatch.

const { trustsMessages } = require('host:events');
const { timestamp } = require('native:host');
const { callAsCurrent, dispatch, fire } = require('./dispatch.js');
const { Event, FLAGS, PHASES } = require('./event.js');
const { listOf } = require('./listeners.js');
const { MessageEvent, messageEvent } = require('./message_event.js');
const { INTERNAL } = require('./webidl.js');

const { construct, defineProperty } = Reflect;

const announce = trustsMessages ? fire : dispatch;

/** @type {BriefState | undefined} */
let underWay;

/** An `EventState` that inherits the rest of its fields, until something assigns them. */
class BriefState {
  /**
   * @param {object} target
   * @param {unknown} data
   */
  constructor(target, data) {
    this.target = target;
    this.data = data;
    this.timeStamp = timestamp();
  }
}

Object.assign(BriefState.prototype, { type: 'message', flags: trustsMessages ? FLAGS.TRUSTED : 0 });

/**
 * @param {string} name
 * @param {(state: BriefState) => unknown} duringDelivery
 * @param {unknown} afterwards
 */
function inherit(name, duringDelivery, afterwards) {
  defineProperty(BriefState.prototype, name, {
    get() {
      return this === underWay ? duringDelivery(this) : afterwards;
    },
    set(value) {
      defineProperty(this, name, { value, writable: true });
    },
  });
}

inherit('currentTarget', (state) => state.target, null);
inherit('phase', () => PHASES.AT_TARGET, PHASES.NONE);
inherit('path', () => [], null);

/**
 * Only a task may call this, so no delivery is ever inside another.
 * @param {object} target Not a node.
 * @param {unknown} data
 * @param {object[]} [ports]
 * @param {string} [origin]
 */
function deliver(target, data, ports, origin) {
  const listeners = listOf(target, 'message')?.entries;
  const sole = listeners?.length === 1 && ports === undefined && origin === undefined ? listeners[0] : undefined;
  if (sole === undefined || sole.once || sole.passive || typeof sole.callback !== 'function') {
    announce(target, messageEvent(data, ports, origin));
    return;
  }
  // The event cannot be canceled, so what an `onmessage` returns does not matter.
  const callback = typeof sole.handler === 'function' ? sole.handler : sole.callback;
  callAsCurrent(
    callback,
    target,
    construct(Event, [INTERNAL, (underWay = new BriefState(target, data))], MessageEvent),
  );
  underWay = undefined;
}

module.exports = { deliver };
