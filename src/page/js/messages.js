'use strict';

// What ports, workers, windows and broadcast channels share in sending and receiving.

const { listen, post } = require('native:ports');
const { deliver } = require('../../web/js/delivery.js');
const { fire } = require('../../web/js/dispatch.js');
const { messageEvent } = require('../../web/js/message_event.js');
const { send, setPortFactory } = require('../../web/js/transfer.js');

/** @import { Delivery, PortHandle } from 'native:ports' */

/** A message that has arrived with its sender's user activation. */
class Annotated {
  /**
   * @param {unknown} data
   * @param {object} userActivation
   */
  constructor(data, userActivation) {
    this.data = data;
    this.userActivation = userActivation;
  }
}

/**
 * What to send for a message, given the last argument of its `postMessage`.
 * @param {unknown} message
 * @param {any} options
 */
function annotate(message, options) {
  return options?.includeUserActivation ? new (require('./user_activation.js').WithActivation)(message) : message;
}

/** @type {(handle: PortHandle, message: unknown, transferOrOptions: unknown) => void} */
function sendMessage(handle, message, transferOrOptions) {
  if (transferOrOptions === undefined) post(handle, message);
  else send(handle, annotate(message, transferOrOptions), transferOrOptions);
}

/** @type {(target: object, message: unknown, ports?: object[], origin?: string, source?: object) => void} */
function fireMessage(target, message, ports, origin, source) {
  const { data, userActivation = undefined } = message instanceof Annotated ? message : { data: message };
  fire(target, messageEvent(data, ports, origin, source, userActivation));
}

/**
 * Turns a port's messages into `message` events at `target`.
 * @type {(handle: PortHandle, delivery: Delivery, target: object, origin?: string) => void}
 */
function forwardMessages(handle, delivery, target, origin) {
  listen(handle, delivery, (data, ports) => {
    if (typeof data === 'object' && data instanceof Annotated) fireMessage(target, data, ports, origin);
    else deliver(target, data, ports, origin);
  });
}

setPortFactory((handle) => require('./message_port.js').wrapPort(handle));

module.exports = { Annotated, annotate, fireMessage, forwardMessages, sendMessage };
