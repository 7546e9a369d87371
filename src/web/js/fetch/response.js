'use strict';

// https://fetch.spec.whatwg.org/#response-class

const { resolveUrl } = require('host:fetch');
const { defineInterface, toDictionary } = require('../webidl.js');
const { Body, cloneBody, defineBodyMembers } = require('./body.js');
const { Headers, copyHeaders, seal } = require('./headers.js');

/**
 * @typedef {object} ResponseState
 * @property {string} type
 * @property {string} url
 * @property {number} status
 * @property {string} statusText
 * @property {InstanceType<typeof Headers>} headers
 * @property {InstanceType<typeof Body> | null} body
 */

const NULL_BODY_STATUSES = [204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/**
 * Makes a response that the constructor would refuse.
 * @type {(state: Partial<ResponseState>) => Response}
 */
let makeResponse;

/**
 * @param {InstanceType<typeof Body> | null} body
 * @param {unknown} dictionary
 * @returns {ResponseState}
 */
function toResponseState(body, dictionary) {
  const failed = "Failed to construct 'Response'";
  const { headers: fields, status: number = 200, statusText = '' } = toDictionary(dictionary, 'ResponseInit');
  const status = number & 0xffff;
  if (status < 200 || status > 599) {
    throw new RangeError(`${failed}: The status provided (${status}) is outside the range [200, 599].`);
  }
  if (body && NULL_BODY_STATUSES.includes(status)) {
    throw new TypeError(`${failed}: Response with null body status cannot have body`);
  }
  const headers = new Headers(fields);
  if (body?.type && !headers.has('content-type')) headers.set('content-type', body.type);
  return { type: 'default', url: '', status, statusText: `${statusText}`, headers, body };
}

class Response {
  #state;

  static {
    makeResponse = (state) => {
      const response = new Response();
      Object.assign(response.#state, state);
      return response;
    };
    defineBodyMembers(this, (response) => response.#state.body);
  }

  /**
   * @param {unknown} [content]
   * @param {unknown} [init]
   */
  constructor(content = null, init = undefined) {
    this.#state = toResponseState(content === null ? null : Body.from(content), init);
  }

  static error() {
    return makeResponse({ type: 'error', status: 0, headers: seal(new Headers()) });
  }

  /**
   * @param {unknown} data
   * @param {unknown} [init]
   */
  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined)
      throw new TypeError("Failed to execute 'json' on 'Response': The data is not JSON serializable");
    return makeResponse(toResponseState(Object.assign(Body.from(text), { type: 'application/json' }), init));
  }

  /** @param {string} url */
  static redirect(url, status = 302) {
    const failed = "Failed to execute 'redirect' on 'Response'";
    const location = resolveUrl(`${url}`);
    if (location === undefined) throw new TypeError(`${failed}: Failed to parse URL from ${url}`);
    if (!REDIRECT_STATUSES.includes(+status)) throw new RangeError(`${failed}: Invalid status code`);
    return makeResponse({ status: +status, headers: seal(new Headers({ location })) });
  }

  get type() {
    return this.#state.type;
  }

  get url() {
    return this.#state.url;
  }

  get redirected() {
    return false;
  }

  get status() {
    return this.#state.status;
  }

  get ok() {
    return this.#state.status >= 200 && this.#state.status <= 299;
  }

  get statusText() {
    return this.#state.statusText;
  }

  get headers() {
    return this.#state.headers;
  }

  clone() {
    const state = this.#state;
    return makeResponse({ ...state, headers: copyHeaders(state.headers), body: cloneBody(state.body, 'Response') });
  }
}

defineInterface(Response);

module.exports = { NULL_BODY_STATUSES, Response, makeResponse };
