'use strict';

// https://websockets.spec.whatwg.org/

const { queueTask } = require('native:host');
const { cancel, closeSocket, openSocket, resolve, sendOnSocket } = require('native:net');
const { encode } = require('native:text');
const { fire } = require('../../../web/js/dispatch.js');
const { DOMException } = require('../../../web/js/dom_exception.js');
const { Event } = require('../../../web/js/event.js');
const { EventTarget } = require('../../../web/js/event_target.js');
const { defineHandlers } = require('../../../web/js/handlers.js');
const { messageEvent } = require('../../../web/js/message_event.js');
const { defineInterface, isObject, requireArguments, toSequence } = require('../../../web/js/webidl.js');
const { eventType } = require('../../../web/js/event_type.js');
const { viewOf } = require('../../../web/js/blob.js');
const { isToken } = require('../../../web/js/fetch/http.js');

const STATES = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };
const { CONNECTING, OPEN, CLOSING, CLOSED } = STATES;
const NO_STATUS = 1005;
const ABNORMAL = 1006;
const MAX_REASON_BYTES = 123;

const CloseEvent = eventType('CloseEvent', { wasClean: false, code: 0, reason: '' });

/** @param {string} problem */
function badArgument(problem) {
  return new DOMException(`Failed to construct 'WebSocket': ${problem}`, 'SyntaxError');
}

/** @param {string} text */
function toSocketUrl(text) {
  const url = resolve(text)?.replace(/^http(?=s?:)/, 'ws');
  if (url === undefined) throw badArgument(`The URL '${text}' is invalid.`);
  if (!/^wss?:/.test(url)) throw badArgument("The URL's scheme must be either 'http', 'https', 'ws', or 'wss'.");
  if (url.includes('#')) throw badArgument('Fragment identifiers are not allowed in WebSocket URLs.');
  return url;
}

/** @param {unknown} protocols */
function toProtocols(protocols) {
  const names = (isObject(protocols) ? toSequence(protocols) : [protocols]).map((name) => `${name}`);
  const bad = names.find((name, index) => !isToken(name) || names.indexOf(name) < index);
  if (bad !== undefined) throw badArgument(`The subprotocol '${bad}' is invalid.`);
  return names;
}

class WebSocket extends EventTarget {
  binaryType = 'blob';

  #state = CONNECTING;
  #url;
  #protocol = '';
  #id;
  /** What the server's answer to `close()` repeats. */
  #closing = { code: NO_STATUS, reason: '' };

  /**
   * @param {string} url
   * @param {unknown} [protocols]
   */
  constructor(url, protocols = []) {
    requireArguments(arguments.length, 1, "construct 'WebSocket'");
    super();
    this.#url = toSocketUrl(`${url}`);
    const [protocol = ''] = toProtocols(protocols);
    this.#id = openSocket(this.#url, (event, text) => {
      if (event === 'open') this.#opened(protocol);
      else if (event === 'message') this.#received(text);
      else this.#closed(event === 'closed');
    });
  }

  get url() {
    return this.#url;
  }

  get readyState() {
    return this.#state;
  }

  get protocol() {
    return this.#protocol;
  }

  get extensions() {
    return '';
  }

  get bufferedAmount() {
    return 0;
  }

  /** @param {unknown} data */
  send(data) {
    const action = "execute 'send' on 'WebSocket'";
    requireArguments(arguments.length, 1, action);
    if (this.#state === CONNECTING) {
      throw new DOMException(`Failed to ${action}: Still in CONNECTING state.`, 'InvalidStateError');
    }
    if (this.#state === OPEN) sendOnSocket(this.#id, viewOf(data));
  }

  /** @param {number} [code] */
  close(code = undefined, reason = '') {
    const failed = "Failed to execute 'close' on 'WebSocket'";
    if (code !== undefined && +code !== 1000 && !(code >= 3000 && code <= 4999)) {
      const problem = `The close code must be either 1000, or between 3000 and 4999. ${code} is neither.`;
      throw new DOMException(`${failed}: ${problem}`, 'InvalidAccessError');
    }
    if (encode(`${reason}`).length > MAX_REASON_BYTES) {
      throw new DOMException(`${failed}: The close reason must not be greater than 123 UTF-8 bytes.`, 'SyntaxError');
    }
    if (this.#state >= CLOSING) return;
    if (this.#state === OPEN) {
      this.#closing = { code: +(code ?? (reason === '' ? NO_STATUS : 1000)), reason: `${reason}` };
      closeSocket(this.#id);
    } else {
      cancel(this.#id);
      queueTask(() => this.#closed(false));
    }
    this.#state = CLOSING;
  }

  /** @param {string} protocol */
  #opened(protocol) {
    this.#state = OPEN;
    this.#protocol = protocol;
    fire(this, new Event('open'));
  }

  /** @param {string} text */
  #received(text) {
    if (this.#state === OPEN) fire(this, messageEvent(text, undefined, this.#url.split('/', 3).join('/')));
  }

  /** @param {boolean} wasClean */
  #closed(wasClean) {
    this.#state = CLOSED;
    if (!wasClean) fire(this, new Event('error'));
    fire(this, new CloseEvent('close', wasClean ? { wasClean, ...this.#closing } : { code: ABNORMAL }));
  }
}

defineHandlers(WebSocket.prototype, ['open', 'message', 'error', 'close']);
defineInterface(WebSocket, STATES);

module.exports = { CloseEvent, WebSocket };
