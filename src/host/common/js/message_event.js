'use strict';

const { Event, reinitialize } = require('./event.js');
const { defineInterface, requireArguments, toDictionary, toSequence } = require('./webidl.js');

/** @typedef {{ origin: string, lastEventId: string, source: unknown, ports: readonly object[] }} Envelope */

/** @type {Envelope} */
const PLAIN = { origin: '', lastEventId: '', source: null, ports: Object.freeze([]) };

/**
 * Makes the event for a delivered message, without the checks that a script's arguments need.
 * @type {(data: unknown, ports?: object[], origin?: string, source?: unknown) => MessageEvent}
 */
let messageEvent;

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
  if (source !== null && source !== globalThis && !isPort(source)) {
    throw new TypeError("Failed to convert value to 'EventTarget'.");
  }
  return { origin: `${origin}`, lastEventId: `${lastEventId}`, source, ports: Object.freeze(list) };
}

class MessageEvent extends Event {
  /** @type {any} */
  #data = null;
  #envelope = PLAIN;

  static {
    messageEvent = (data, ports, origin, source) => {
      const event = new MessageEvent('message');
      event.#data = data;
      if (ports !== undefined || origin !== undefined) {
        const frozen = Object.freeze(ports ?? []);
        event.#envelope = { origin: origin ?? '', lastEventId: '', source: source ?? null, ports: frozen };
      }
      return event;
    };
  }

  /**
   * @param {string} type
   * @param {any} [init]
   */
  constructor(type, init = undefined) {
    if (type === undefined) requireArguments(arguments.length, 1, "construct 'MessageEvent'");
    super(type, init);
    if (init === undefined) return;
    const { data = null, lastEventId, origin, ports, source } = toDictionary(init, 'MessageEventInit');
    this.#data = data;
    this.#envelope = checkedEnvelope(origin, lastEventId, source, ports);
  }

  get data() {
    return this.#data;
  }

  get origin() {
    return this.#envelope.origin;
  }

  get lastEventId() {
    return this.#envelope.lastEventId;
  }

  get source() {
    return this.#envelope.source;
  }

  get ports() {
    return this.#envelope.ports;
  }

  /**
   * @param {string} type
   * @param {unknown[]} rest the origin, last event id, source and ports
   */
  initMessageEvent(type, bubbles = false, cancelable = false, data = null, ...rest) {
    requireArguments(arguments.length, 1, "execute 'initMessageEvent' on 'MessageEvent'");
    const envelope = checkedEnvelope(...rest);
    if (!reinitialize(this, type, bubbles, cancelable)) return;
    this.#data = data;
    this.#envelope = envelope;
  }
}

defineInterface(MessageEvent);

module.exports = { MessageEvent, messageEvent };
