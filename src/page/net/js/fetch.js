'use strict';

// https://fetch.spec.whatwg.org/#fetch-method

const { builtinOfWindow, origin } = require('native:page');
const net = require('native:net');
const { isCompared } = require('native:engine');
const { INTERNAL, requireArguments, unsupported } = require('../../../web/js/webidl.js');
const { Body } = require('../../../web/js/fetch/body.js');
const { Headers, seal } = require('../../../web/js/fetch/headers.js');
const { headersOf, reasonPhrase, withoutFragment } = require('../../../web/js/fetch/http.js');
const { toRequestState } = require('../../../web/js/fetch/request.js');
const { NULL_BODY_STATUSES, makeResponse } = require('../../../web/js/fetch/response.js');
const { ArrivingBody } = require('./arriving_body.js');

const ACTION = "execute 'fetch' on 'Window'";

/** The request headers that change how Chromium's cache treats a request. */
const CACHE_HEADERS = /^(?:cache-control|pragma|range|if-.*)$/;

/** @import { RequestState } from '../../../web/js/fetch/request.js' */

/**
 * @param {RequestState} sent
 * @param {import('native:net').Reply} reply
 */
function bodyOf(sent, reply) {
  const arrival = new ArrivingBody(sent, reply.body);
  const body = new Body(reply.body, reply.contentType, (steps) => arrival.whenRead(steps));
  return Object.assign(body, { signal: sent.signal, arrival });
}

/**
 * Whether the request surely takes its turn in Chromium, behind the others of its kind.
 * @param {RequestState} sent
 */
function isPlain({ url, headers, signal, hasPriority, options }) {
  const { cache, credentials, integrity, keepalive, mode } = options;
  if (signal || hasPriority || keepalive || integrity || cache !== 'default') return false;
  const names = Array.from(headers.entries(), ([name]) => name);
  // A request to another origin may need a preflight, which takes a time of its own.
  const isSimple = !isForeign(url) && mode !== 'no-cors' && credentials !== 'omit';
  return isSimple && !names.some((name) => CACHE_HEADERS.test(name));
}

/** @param {string} url */
function isForeign(url) {
  return url.startsWith('http') && !url.startsWith(`${origin}/`);
}

/**
 * @param {RequestState} sent
 * @param {import('native:net').Reply} reply
 * @returns {ReturnType<typeof makeResponse> | undefined} nothing if the reply fails the `integrity` check
 */
function toResponse(sent, reply) {
  const [{ url }, { mode, integrity }] = [sent, sent.options];
  const { status } = reply;
  if (mode === 'no-cors' && isForeign(url)) {
    return integrity ? undefined : makeResponse({ type: 'opaque', status: 0, headers: seal(new Headers()) });
  }
  if (integrity && !net.matchesIntegrity(reply.body, integrity)) return undefined;
  return makeResponse({
    type: isForeign(url) ? 'cors' : 'basic',
    url: withoutFragment(url),
    status,
    statusText: reasonPhrase(status),
    headers: seal(new Headers(headersOf(reply))),
    body: NULL_BODY_STATUSES.includes(status) ? null : bodyOf(sent, reply),
  });
}

/**
 * A request has a signal of its own, which aborts once the listeners of the script's have run.
 * @type {(signal: NonNullable<RequestState['signal']>, abort: () => void) => () => void}
 */
function whenFollowerAborts(signal, abort) {
  const { AbortSignal, followSignals, whenAborted } = require('../../../web/js/abort.js');
  return whenAborted(followSignals(new AbortSignal(INTERNAL), [signal]), abort);
}

/**
 * @this {unknown}
 * @param {unknown} input
 * @param {unknown} [init]
 * @returns {Promise<any>}
 */
function fetch(input, init = undefined) {
  const other = (this ?? globalThis) !== globalThis && builtinOfWindow(this, 'page/net/js/fetch.js');
  if (other) return Reflect.apply(other.fetch, this, arguments);
  const given = arguments.length;
  return new Promise((resolve, reject) => {
    requireArguments(given, 1, ACTION);
    const sent = toRequestState(input, init, ACTION);
    const { url, method, body, signal, options } = sent;
    signal?.throwIfAborted();
    if (body?.isStreamed) throw unsupported('sending a stream');
    if (options.cache === 'only-if-cached') throw unsupported("the cache mode 'only-if-cached'");
    // Made here, so that an unhandled failure points at the call.
    const failure = new TypeError('Failed to fetch');
    if (!/^(?:https?|data|blob):/.test(url)) throw failure;
    if (options.mode === 'same-origin' && isForeign(url)) throw failure;
    if (options.mode === 'no-cors' && options.redirect !== 'follow' && isForeign(url)) throw failure;
    const kept = options.keepalive ? (body?.bytes.length ?? 0) : 0;
    if (kept > 0 && !net.reserveKeepalive(kept)) throw failure;

    const receive = (/** @type {import('native:net').Answer} */ answer) => {
      withdraw?.();
      net.releaseKeepalive(kept);
      const response = typeof answer === 'string' ? undefined : toResponse(sent, answer);
      if (response) resolve(response);
      else reject(failure);
    };
    const id = net.request(url, method, body?.bytes ?? null, receive, isCompared && isPlain(sent));
    const abort = () => {
      net.cancel(id);
      net.releaseKeepalive(kept);
      reject(signal?.reason);
    };
    const withdraw = signal && whenFollowerAborts(signal, abort);
  });
}

module.exports = { fetch };
