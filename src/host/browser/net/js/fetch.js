'use strict';

// https://fetch.spec.whatwg.org/#fetch-method

const { queueTask } = require('native:page');
const { cancel, request, resolve: resolveUrl } = require('native:net');
const { INTERNAL, requireArguments } = require('../../../common/js/webidl.js');
const { unsupported } = require('../../dom/js/errors.js');
const { Body } = require('./body.js');
const { Headers, seal } = require('./headers.js');
const { headersOf, reasonPhrase, withoutFragment } = require('./http.js');
const { toRequestState } = require('./request.js');
const { NULL_BODY_STATUSES, makeResponse } = require('./response.js');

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

/**
 * @param {import('./request.js').RequestState} sent
 * @param {import('native:net').Reply} reply
 */
function toResponse({ url, signal }, reply) {
  const { status } = reply;
  const isForeign = url.startsWith('http') && !url.startsWith(resolveUrl('/') ?? '');
  return makeResponse({
    type: isForeign ? 'cors' : 'basic',
    url: withoutFragment(url),
    status,
    statusText: reasonPhrase(status),
    headers: seal(new Headers(headersOf(reply))),
    body: NULL_BODY_STATUSES.includes(status) ? null : Object.assign(arrivingBody(reply), { signal }),
  });
}

/**
 * A request has a signal of its own, which aborts once the listeners of the script's have run.
 * @type {(signal: NonNullable<import('./request.js').RequestState['signal']>, abort: () => void) => () => void}
 */
function whenFollowerAborts(signal, abort) {
  const { AbortSignal, followSignals, whenAborted } = require('../../../common/js/abort.js');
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
    const { url, method, body, signal } = sent;
    signal?.throwIfAborted();
    if (body?.isStreamed) throw unsupported('sending a stream');
    // Made here, so that an unhandled failure points at the call.
    const failure = new TypeError('Failed to fetch');
    if (!/^(?:https?|data|blob):/.test(url)) throw failure;

    const id = request(url, method, body?.bytes ?? null, (answer) => {
      withdraw?.();
      if (typeof answer === 'string') reject(failure);
      else resolve(toResponse(sent, answer));
    });
    const abort = () => {
      cancel(id);
      reject(signal?.reason);
    };
    const withdraw = signal && whenFollowerAborts(signal, abort);
  });
}

module.exports = { fetch };
