'use strict';

const { messageEventAttributes } = require('host:events');
const { Event, reinitialize, stateOf } = require('./event.js');
const { defineInterface, requireArguments, toDictionary, toSequence } = require('./webidl.js');

/** @typedef {{ origin: string, lastEventId: string, source: unknown, ports: readonly object[] }} Envelope */

/** @type {Envelope} */
const PLAIN = { origin: '', lastEventId: '', source: null, ports: Object.freeze([]) };

const { construct } = Reflect;
const MESSAGE = ['message'];

/**
 * A message event keeps its fields in its state, so that one can be made without running its constructor.
 * @type {(event: object) => { data: any, envelope?: Envelope, userActivation?: object }}
 */
const contentsOf = /** @type {any} */ (stateOf);

/**
 * Even a window of another origin says that it is its own `window`.
 * @param {any} value
 */
const isWindow = (value) => value === globalThis || value.window === value;

/**
 * @param {unknown} origin
 * @param {unknown} lastEventId
 * @param {unknown} source
 * @param {unknown} ports
 * @returns {Envelope}
 */
function checkedEnvelope(origin = '', lastEventId = '', source = null, ports = []) {
  const list = toSequence(ports);
  const isPort = (/** @type {unknown} */ value) => require('./transfer.js').isPort(value);
  if (!list.every(isPort)) throw new TypeError("Failed to convert value to 'MessagePort'.");
  if (source !== null && !isWindow(source) && !isPort(source)) {
    throw new TypeError("Failed to convert value to 'EventTarget'.");
  }
  return { origin: `${origin}`, lastEventId: `${lastEventId}`, source, ports: Object.freeze(list) };
}

class MessageEvent extends Event {
  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    requireArguments(arguments.length, 1, "construct 'MessageEvent'");
    super(type, init);
    const { data = null, lastEventId, origin, ports, source } = toDictionary(init, 'MessageEventInit');
    contentsOf(this).data = data;
    contentsOf(this).envelope = checkedEnvelope(origin, lastEventId, source, ports);
  }

  get data() {
    return contentsOf(this).data;
  }

  get origin() {
    return (contentsOf(this).envelope ?? PLAIN).origin;
  }

  get lastEventId() {
    return (contentsOf(this).envelope ?? PLAIN).lastEventId;
  }

  get source() {
    return (contentsOf(this).envelope ?? PLAIN).source;
  }

  get ports() {
    return (contentsOf(this).envelope ?? PLAIN).ports;
  }
}

// An interface lists its attributes before its operations.
Object.defineProperties(MessageEvent.prototype, Object.getOwnPropertyDescriptors(messageEventAttributes(contentsOf)));
Object.assign(MessageEvent.prototype, {
  /**
   * @this {MessageEvent}
   * @param {string} type
   * @param {unknown[]} rest the origin, last event id, source and ports
   */
  initMessageEvent(type, bubbles = false, cancelable = false, data = null, ...rest) {
    requireArguments(arguments.length, 1, "execute 'initMessageEvent' on 'MessageEvent'");
    const envelope = checkedEnvelope(...rest);
    if (!reinitialize(this, type, bubbles, cancelable)) return;
    contentsOf(this).data = data;
    contentsOf(this).envelope = envelope;
  },
});
defineInterface(MessageEvent);

/**
 * Makes the event for a delivered message, without the checks that a script's arguments need.
 * @param {unknown} data
 * @param {object[]} [ports]
 * @param {string} [origin]
 * @param {unknown} [source]
 * @param {object} [userActivation]
 * @returns {MessageEvent}
 */
function messageEvent(data, ports, origin, source, userActivation) {
  const event = construct(Event, MESSAGE, MessageEvent);
  const contents = contentsOf(event);
  contents.data = data;
  if (userActivation !== undefined) contents.userActivation = userActivation;
  if (ports !== undefined || origin !== undefined) {
    const frozen = ports === undefined ? PLAIN.ports : Object.freeze(ports);
    contents.envelope = { origin: origin ?? '', lastEventId: '', source: source ?? null, ports: frozen };
  }
  return event;
}

module.exports = { MessageEvent, messageEvent };
