'use strict';

// https://fetch.spec.whatwg.org/#request-class

const { resolveUrl } = require('host:fetch');
const { defineInterface, isObject, requireArguments, toDictionary } = require('../webidl.js');
const { Body, cloneBody, defineBodyMembers } = require('./body.js');
const { Headers } = require('./headers.js');
const { checkedMethod, takesBody } = require('./http.js');

/** @typedef {InstanceType<typeof import('../abort.js').AbortSignal>} AbortSignal */

/**
 * @typedef {object} RequestState
 * @property {string} url
 * @property {string} method
 * @property {InstanceType<typeof Headers>} headers
 * @property {InstanceType<typeof Body> | null} body
 * @property {AbortSignal | null} signal
 * @property {boolean} hasPriority Whether the script chose one.
 * @property {typeof OPTIONS} options
 */

/** The options that a request remembers, with their defaults. */
const OPTIONS = {
  cache: 'default',
  credentials: 'same-origin',
  destination: '',
  integrity: '',
  keepalive: false,
  mode: 'cors',
  redirect: 'follow',
  referrer: 'about:client',
  referrerPolicy: '',
};

/** @type {Record<string, [type: string, values: string]>} */
const ENUMERATIONS = {
  cache: ['RequestCache', 'default no-store reload no-cache force-cache only-if-cached'],
  credentials: ['RequestCredentials', 'omit same-origin include'],
  mode: ['RequestMode', 'navigate same-origin no-cors cors'],
  redirect: ['RequestRedirect', 'follow error manual'],
  referrerPolicy: [
    'ReferrerPolicy',
    ' no-referrer no-referrer-when-downgrade same-origin origin strict-origin origin-when-cross-origin ' +
      'strict-origin-when-cross-origin unsafe-url',
  ],
};

/**
 * @param {Record<string, unknown>} init
 * @param {typeof OPTIONS} earlier
 * @param {(problem: string) => Error} refusal
 */
function toOptions(init, earlier, refusal) {
  const options = { ...earlier };
  for (const name in OPTIONS) {
    const given = name === 'destination' ? undefined : init[name];
    if (given === undefined) continue;
    const value = name === 'keepalive' ? !!given : `${given}`;
    const [type, values] = ENUMERATIONS[name] ?? [];
    if (values && !values.split(' ').includes(`${value}`)) {
      const problem = `The provided value '${value}' is not a valid enum value of type ${type}.`;
      throw refusal(`Failed to read the '${name}' property from 'RequestInit': ${problem}`);
    }
    Reflect.set(options, name, value);
  }
  if (options.mode === 'navigate') {
    throw refusal("Cannot construct a Request with a RequestInit whose mode member is set as 'navigate'.");
  }
  if (options.cache === 'only-if-cached' && options.mode !== 'same-origin') {
    throw refusal("'only-if-cached' can be set only with 'same-origin' mode");
  }
  return options;
}

/** @type {(value: unknown) => RequestState | undefined} */
let stateOf;

/**
 * Reads the arguments of `new Request` or `fetch`.
 * @param {unknown} input
 * @param {unknown} dictionary
 * @param {string} action what errors say has failed
 * @returns {RequestState}
 */
function toRequestState(input, dictionary, action) {
  const refusal = (/** @type {string} */ problem) => new TypeError(`Failed to ${action}: ${problem}`);
  const init = toDictionary(dictionary, 'RequestInit');
  const source = stateOf(input);
  const url = source?.url ?? resolveUrl(`${input}`);
  if (url === undefined) throw refusal(`Failed to parse URL from ${input}`);
  if (/^[^/]*\/\/[^/?#]*@/.test(url) && !url.startsWith('data:')) {
    throw refusal(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  }
  const options = toOptions(init, source?.options ?? OPTIONS, refusal);
  const method = checkedMethod(`${init.method ?? source?.method ?? 'GET'}`, refusal);
  if (options.mode === 'no-cors' && takesBody(method) && method !== 'POST') {
    throw refusal(`'${method}' is unsupported in no-cors mode.`);
  }
  const headers = new Headers(init.headers ?? source?.headers);
  const signal = init.signal === undefined ? (source?.signal ?? null) : init.signal;
  if (signal !== null) require('../abort.js').toSignal(signal);

  let body = null;
  if ((init.body ?? source?.body) != null && !takesBody(method)) {
    throw refusal('Request with GET/HEAD method cannot have body.');
  } else if (init.body != null) {
    body = Body.from(init.body);
    if (body.type && !headers.has('content-type')) headers.set('content-type', body.type);
  } else if (source?.body) {
    if (source.body.used) throw refusal('Cannot construct a Request with a Request object that has already been used.');
    body = source.body.clone();
    source.body.used = true;
  }
  const hasPriority = init.priority === undefined ? !!source?.hasPriority : init.priority !== 'auto';
  return { url, method, headers, body, signal, hasPriority, options };
}

class Request {
  #state;
  /** @type {AbortSignal | undefined} */
  #signal;

  static {
    const foreignStateOf = require('../webidl.js').shareBrand(this, (request) =>
      #state in request ? request.#state : undefined,
    );
    stateOf = (value) => (isObject(value) ? (#state in value ? value.#state : foreignStateOf(value)) : undefined);
    defineBodyMembers(this, (request) => request.#state.body);
    for (const name in OPTIONS) {
      Object.defineProperty(this.prototype, name, {
        get() {
          return this.#state.options[name];
        },
        configurable: true,
      });
    }
  }

  /**
   * @param {unknown} input
   * @param {unknown} [init]
   */
  constructor(input, init = undefined) {
    requireArguments(arguments.length, 1, "construct 'Request'");
    this.#state = toRequestState(input, init, "construct 'Request'");
  }

  get url() {
    return this.#state.url;
  }

  get method() {
    return this.#state.method;
  }

  get headers() {
    return this.#state.headers;
  }

  get signal() {
    const { signal } = this.#state;
    return (this.#signal ??= require('../abort.js').AbortSignal.any(signal ? [signal] : []));
  }

  clone() {
    const state = this.#state;
    const copy = new Request(state.url);
    copy.#state = { ...state, headers: new Headers(state.headers), body: cloneBody(state.body, 'Request') };
    return copy;
  }
}

defineInterface(Request);

module.exports = { Request, toRequestState };
