'use strict';

// https://fetch.spec.whatwg.org/#fetch-method

const { origin, queueTask } = require('native:page');
const net = require('native:net');
const { INTERNAL, requireArguments, unsupported } = require('../../../web/js/webidl.js');
const { Body } = require('../../../web/js/fetch/body.js');
const { Headers, seal } = require('../../../web/js/fetch/headers.js');
const { headersOf, reasonPhrase, withoutFragment } = require('../../../web/js/fetch/http.js');
const { toRequestState } = require('../../../web/js/fetch/request.js');
const { NULL_BODY_STATUSES, makeResponse } = require('../../../web/js/fetch/response.js');

const ACTION = "execute 'fetch' on 'Window'";

/**
 * A fetched body. It trails its headers by one task, so a read that starts at once takes two.
 * @param {import('native:net').Reply} reply
 */
function arrivingBody(reply) {
  let arrived = false;
  const later = (/** @type {() => void} */ steps) => queueTask(steps, 'body');
  later(() => (arrived = true));
  return new Body(reply.body, reply.contentType, (steps) => later(arrived ? steps : () => later(steps)));
}

/** @param {string} url */
function isForeign(url) {
  return url.startsWith('http') && !url.startsWith(`${origin}/`);
}

/**
 * @param {import('../../../web/js/fetch/request.js').RequestState} sent
 * @param {import('native:net').Reply} reply
 * @returns {ReturnType<typeof makeResponse> | undefined} nothing if the reply fails the `integrity` check
 */
function toResponse({ url, signal, options: { mode, integrity } }, reply) {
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
    body: NULL_BODY_STATUSES.includes(status) ? null : Object.assign(arrivingBody(reply), { signal }),
  });
}

/**
 * A request has a signal of its own, which aborts once the listeners of the script's have run.
 * @type {(signal: NonNullable<import('../../../web/js/fetch/request.js').RequestState['signal']>, abort: () => void) => () => void}
 */
function whenFollowerAborts(signal, abort) {
  const { AbortSignal, followSignals, whenAborted } = require('../../../web/js/abort.js');
  return whenAborted(followSignals(new AbortSignal(INTERNAL), [signal]), abort);
}

/**
 * @param {unknown} input
 * @param {unknown} [init]
 */
function fetch(input, init = undefined) {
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

    const id = net.request(url, method, body?.bytes ?? null, (answer) => {
      withdraw?.();
      net.releaseKeepalive(kept);
      const response = typeof answer === 'string' ? undefined : toResponse(sent, answer);
      if (response) resolve(response);
      else reject(failure);
    });
    const abort = () => {
      net.cancel(id);
      net.releaseKeepalive(kept);
      reject(signal?.reason);
    };
    const withdraw = signal && whenFollowerAborts(signal, abort);
  });
}

module.exports = { fetch };
