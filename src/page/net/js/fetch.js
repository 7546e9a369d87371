'use strict';

// https://fetch.spec.whatwg.org/#fetch-method

const { builtinOfWindow } = require('native:page');
const net = require('native:net');
const { isCompared } = require('native:engine');
const { INTERNAL, requireArguments, unsupported } = require('../../../web/js/webidl.js');
const { Body } = require('../../../web/js/fetch/body.js');
const { Headers, seal } = require('../../../web/js/fetch/headers.js');
const { headersOf, reasonPhrase, withoutFragment } = require('../../../web/js/fetch/http.js');
const { toRequestState } = require('../../../web/js/fetch/request.js');
const { NULL_BODY_STATUSES, makeResponse } = require('../../../web/js/fetch/response.js');
const { ArrivingBody } = require('./arriving_body.js');
const { isForeign, mannerOf } = require('./manner.js');

const ACTION = "execute 'fetch' on 'Window'";

/** @import { RequestState } from '../../../web/js/fetch/request.js' */

/**
 * @param {RequestState} sent
 * @param {import('native:net').Reply} reply
 */
function bodyOf(sent, reply) {
  const arrival = new ArrivingBody(sent, reply.body);
  const body = new Body(reply.body, reply.contentType, (steps) => arrival.whenRead(steps));
  if (isCompared && sent.signal) whenFollowerAborts(sent.signal, () => arrival.abandon());
  return Object.assign(body, { signal: sent.signal, arrival });
}

/** @param {RequestState} sent */
function mannerOfFetch(sent) {
  const { cache, credentials, integrity, keepalive, mode } = sent.options;
  const isUsual = !sent.hasPriority && !keepalive && !integrity && cache === 'default' && mode !== 'no-cors';
  return isUsual ? mannerOf(sent, Array.from(sent.headers.entries()), credentials) : 'other';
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
    const id = net.request(url, method, body?.bytes ?? null, receive, isCompared ? mannerOfFetch(sent) : 'other');
    const abort = () => {
      net.cancel(id);
      net.releaseKeepalive(kept);
      reject(signal?.reason);
    };
    const withdraw = signal && whenFollowerAborts(signal, abort);
  });
}

module.exports = { fetch };
