'use strict';

// https://xhr.spec.whatwg.org/

const { isCompared } = require('native:engine');
const { globalInterface, taskNumber } = require('native:page');
const { cancel, noteChunksSeen, request, requestNow, resolve, startTimeout } = require('native:net');
const { decode } = require('native:text');
const { fire } = require('../../../web/js/dispatch.js');
const { DOMException } = require('../../../web/js/dom_exception.js');
const { Event } = require('../../../web/js/event.js');
const { EventTarget } = require('../../../web/js/event_target.js');
const { defineHandlers } = require('../../../web/js/handlers.js');
const { defineInterface, requireArguments, unsupported } = require('../../../web/js/webidl.js');
const {
  charsetOf,
  checkedMethod,
  headersOf,
  isToken,
  reasonPhrase,
  takesBody,
  withoutFragment,
} = require('../../../web/js/fetch/http.js');
const { listenersOf } = require('../../../web/js/listeners.js');
const { ArrivingBody } = require('./arriving_body.js');
const { isForeign, mannerOf } = require('./manner.js');
const { PROGRESS_EVENTS, progressEvent } = require('./progress_event.js');

/** @typedef {import('native:net').Reply} Reply */

/**
 * One `send()`. A listener may abort it or start another, so each step checks that it is still the current one.
 * @typedef {object} Transfer
 * @property {number[]} pending What to cancel when it ends.
 * @property {number} uploading The bytes that the upload's events have yet to report.
 * @property {number} task The task that sent it.
 * @property {InstanceType<typeof ArrivingBody>} [arrival]
 * @property {number} loaded The bytes of the response that have come.
 */

const STATES = { UNSENT: 0, OPENED: 1, HEADERS_RECEIVED: 2, LOADING: 3, DONE: 4 };
const { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE } = STATES;

/** @type {Record<string, (reply: Reply, text: () => string) => unknown>} */
const RESPONSE_TYPES = {
  arraybuffer: ({ body }) => body.slice().buffer,
  blob: ({ body, contentType }) =>
    new (require('../../../web/js/blob.js').Blob)([body], { type: contentType.split(';', 1)[0] }),
  json(_reply, text) {
    try {
      return JSON.parse(text());
    } catch {
      return null;
    }
  },
};

/**
 * @param {string} method
 * @param {string} problem
 */
function refusal(method, problem, name = 'InvalidStateError') {
  return new DOMException(`Failed to execute '${method}' on 'XMLHttpRequest': ${problem}`, name);
}

/**
 * Only a worker's synchronous request may have a timeout or a response type.
 * @param {string} member
 */
function refuseInWindow(member) {
  if (globalInterface !== 'Window') return;
  throw refusal(member, "A page's synchronous request can have no timeout or response type.", 'InvalidAccessError');
}

class XMLHttpRequestEventTarget extends EventTarget {}

class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}

class XMLHttpRequest extends XMLHttpRequestEventTarget {
  withCredentials = false;

  #state = UNSENT;
  #target = { method: '', url: '', async: true };
  /** @type {string[][]} */
  #requestHeaders = [];
  /** How often a script has read `readyState`. */
  #stateReads = 0;
  #upload = new XMLHttpRequestUpload();
  #responseType = '';
  #timeout = 0;
  /** @type {string | undefined} */
  #mimeType;
  /** @type {Transfer | null} */
  #transfer = null;
  /** @type {Reply | null} */
  #reply = null;
  /** @type {unknown} */
  #response;

  get readyState() {
    this.#notePolling();
    this.#stateReads++;
    return this.#state;
  }

  get upload() {
    return this.#upload;
  }

  get status() {
    this.#notePolling();
    return this.#reply?.status ?? 0;
  }

  get statusText() {
    return reasonPhrase(this.status);
  }

  get responseURL() {
    return this.#reply ? withoutFragment(this.#target.url) : '';
  }

  get timeout() {
    return this.#timeout;
  }

  set timeout(delay) {
    if (!this.#target.async) refuseInWindow('timeout');
    this.#timeout = delay >>> 0;
  }

  get responseXML() {
    const isXml = /^[^;]*[/+]xml\s*(;|$)/i.test(this.#mimeType ?? this.#reply?.contentType ?? '');
    if (isXml && this.#state === DONE) throw unsupported('responseXML');
    return null;
  }

  get responseType() {
    return this.#responseType;
  }

  set responseType(type) {
    if (this.#state >= LOADING) throw refusal('responseType', 'The response is already loading.');
    if (!this.#target.async) refuseInWindow('responseType');
    if (type === 'document') throw unsupported("the responseType 'document'");
    if (type === '' || type === 'text' || Object.hasOwn(RESPONSE_TYPES, type)) this.#responseType = `${type}`;
  }

  get responseText() {
    if (!(this.#responseType in RESPONSE_TYPES)) return this.#text();
    throw refusal('responseText', "The value is only accessible if the object's 'responseType' is '' or 'text'.");
  }

  get response() {
    const convert = RESPONSE_TYPES[this.#responseType];
    if (convert === undefined) return this.#text();
    if (this.#state !== DONE || this.#reply === null) return null;
    return (this.#response ??= convert(this.#reply, () => this.#text()));
  }

  /**
   * @param {string} method
   * @param {string} url
   * @param {unknown[]} rest whether the request is asynchronous: an explicit `undefined` means that it is not
   */
  open(method, url, ...rest) {
    requireArguments(arguments.length, 2, "execute 'open' on 'XMLHttpRequest'");
    const checked = checkedMethod(`${method}`, (problem, forbidden) => {
      return refusal('open', problem, forbidden ? 'SecurityError' : 'SyntaxError');
    });
    const absolute = resolve(`${url}`);
    if (absolute === undefined) throw refusal('open', 'Invalid URL', 'SyntaxError');
    const async = rest.length === 0 || !!rest[0];
    if (!async && (this.#timeout > 0 || this.#responseType !== '')) refuseInWindow('open');
    this.#endTransfer();
    this.#target = { method: checked, url: absolute, async };
    this.#requestHeaders = [];
    this.#reply = this.#response = null;
    if (this.#state !== OPENED) this.#enter(OPENED);
  }

  /**
   * The network peer has no use for a header, but it can change which requests this one waits for.
   * @param {string} name
   * @param {string} value
   */
  setRequestHeader(name, value) {
    this.#requireOpened('setRequestHeader');
    if (isToken(`${name}`)) return void this.#requestHeaders.push([`${name}`, `${value}`]);
    throw refusal('setRequestHeader', `'${name}' is not a valid HTTP header field name.`, 'SyntaxError');
  }

  /** @param {string} type */
  overrideMimeType(type) {
    if (this.#state >= LOADING) throw refusal('overrideMimeType', 'The response is already loading.');
    this.#mimeType = `${type}`;
  }

  /** @param {string} name */
  getResponseHeader(name) {
    return this.#headers().find(([key]) => key === `${name}`.toLowerCase())?.[1] ?? null;
  }

  getAllResponseHeaders() {
    return this.#headers().reduce((all, [name, value]) => `${all}${name}: ${value}\r\n`, '');
  }

  /** @param {unknown} [content] */
  send(content = null) {
    this.#requireOpened('send');
    const { method, url, async } = this.#target;
    const sent =
      content !== null && takesBody(method) ? require('../../../web/js/fetch/body.js').Body.from(content) : null;
    const body = sent?.bytes ?? null;
    if (!async) return this.#sendNow(body);
    /** @type {Transfer} */
    const transfer = (this.#transfer = { pending: [], uploading: body?.length ?? 0, task: taskNumber(), loaded: 0 });
    fire(this, progressEvent('loadstart'));
    if (transfer.uploading > 0) fire(this.#upload, progressEvent('loadstart', 0, transfer.uploading));
    if (this.#transfer !== transfer) return;

    const receive = (/** @type {import('native:net').Answer} */ answer) => {
      if (typeof answer === 'string') this.#fail('error');
      else this.#receive(transfer, answer);
    };
    transfer.pending.push(request(url, method, body, receive, isCompared ? this.#manner(sent?.type) : 'other'));
    if (this.#timeout > 0) transfer.pending.push(startTimeout(this.#timeout, () => this.#fail('timeout')));
  }

  abort() {
    if (this.#transfer) this.#fail('abort');
    if (this.#state !== DONE) return;
    this.#state = UNSENT;
    this.#reply = null;
  }

  /** @param {string} method */
  #requireOpened(method) {
    if (this.#state !== OPENED || this.#transfer) throw refusal(method, "The object's state must be OPENED.");
  }

  /** @param {string | null} [contentType] */
  #manner(contentType) {
    // To another origin, a listener for the upload calls for a preflight.
    const isUploadHeard = PROGRESS_EVENTS.some((type) => listenersOf(this.#upload, type).length > 0);
    if (isUploadHeard && isForeign(this.#target.url)) return 'other';
    const headers = [...this.#requestHeaders, ...(contentType ? [['content-type', contentType]] : [])];
    return mannerOf(this.#target, headers, this.withCredentials ? 'include' : 'same-origin');
  }

  /** Whether a listener hears of a response before it is whole. */
  #isWatched() {
    return ['readystatechange', 'progress'].some((type) => listenersOf(this, type).length > 0);
  }

  /** A response that nothing listens to comes in one task, so a script that looks in between could have seen more. */
  #notePolling() {
    const isWaiting = this.#state === OPENED && this.#transfer !== null && this.#transfer.task !== taskNumber();
    if (isWaiting && !this.#isWatched()) noteChunksSeen();
  }

  #headers() {
    this.#notePolling();
    return this.#reply ? headersOf(this.#reply) : [];
  }

  #text() {
    this.#notePolling();
    if (this.#state < LOADING || this.#reply === null) return '';
    if (this.#state === LOADING) this.#transfer?.arrival?.noteChunksSeen();
    return decode(
      this.#reply.body.subarray(0, this.#transfer?.loaded),
      charsetOf(this.#mimeType ?? this.#reply.contentType),
    );
  }

  /** @param {number} state */
  #enter(state) {
    this.#state = state;
    fire(this, new Event('readystatechange'));
  }

  #endTransfer() {
    if (this.#transfer?.loaded !== this.#reply?.body.length) this.#transfer?.arrival?.abandon();
    for (const id of this.#transfer?.pending ?? []) cancel(id);
    this.#transfer = null;
  }

  /** @param {import('native:net').Bytes | null} body */
  #sendNow(body) {
    const { method, url } = this.#target;
    const answer = requestNow(url, method, body);
    if (typeof answer === 'string') {
      this.#state = DONE;
      throw refusal('send', `Failed to load '${url}'.`, 'NetworkError');
    }
    this.#reply = answer;
    this.#succeed(answer.body.length);
  }

  /**
   * @param {Transfer} transfer
   * @param {Reply} reply
   */
  #receive(transfer, reply) {
    const sent = transfer.uploading;
    const size = reply.body.length;
    transfer.uploading = 0;
    for (const type of sent > 0 ? ['progress', 'load', 'loadend'] : []) {
      // In Chromium these come as the upload goes on, which can be long before the response.
      if (listenersOf(this.#upload, type).length > 0) noteChunksSeen();
      fire(this.#upload, progressEvent(type, sent, sent));
    }
    if (this.#transfer !== transfer) return;
    this.#reply = reply;
    const arrival = (transfer.arrival = new ArrivingBody(this.#target, reply.body));
    const finish = () => {
      this.#load(transfer, size, size);
      if (this.#transfer === transfer) this.#succeed(size);
    };
    // Chromium tells of the headers only with the first chunk.
    const endsLater = size > 0 && this.#isWatched() && arrival.does('ends in a later task than it begins');
    if (endsLater) arrival.next(finish);
    this.#enter(HEADERS_RECEIVED);
    if (endsLater) this.#load(transfer, arrival.firstChunkSize(), size);
    else finish();
  }

  /** @type {(transfer: Transfer, loaded: number, size: number) => void} */
  #load(transfer, loaded, size) {
    if (this.#transfer !== transfer || loaded === transfer.loaded) return;
    transfer.loaded = loaded;
    if (isCompared) this.#enterLoadingWatched(transfer);
    else this.#enter(LOADING);
    if (this.#transfer !== transfer) return;
    if (listenersOf(this, 'progress').length > 0) transfer.arrival?.noteChunksSeen();
    fire(this, progressEvent('progress', loaded, size));
  }

  /**
   * Any number of chunks could bring this event. A search tries two, which is enough if no listener acts on it.
   * @param {Transfer} transfer
   */
  #enterLoadingWatched(transfer) {
    const listeners = listenersOf(this, 'readystatechange').map(({ handler, callback }) => handler ?? callback);
    const readsBefore = this.#stateReads;
    this.#enter(LOADING);
    // A listener that tests another request's state has not read this one's.
    const areAllAsking = this.#stateReads - readsBefore >= listeners.length;
    const isIgnored = areAllAsking && listeners.every((it) => require('./state_guard.js').ignoresLoading(it));
    if (!isIgnored) transfer.arrival?.noteChunksSeen();
  }

  /** @param {number} size */
  #succeed(size) {
    this.#endTransfer();
    this.#enter(DONE);
    for (const type of ['load', 'loadend']) fire(this, progressEvent(type, size, size));
  }

  /** @param {'abort' | 'error' | 'timeout'} how */
  #fail(how) {
    const targets = this.#transfer?.uploading ? [this.#upload, this] : [this];
    this.#endTransfer();
    this.#reply = null;
    this.#enter(DONE);
    for (const target of targets) {
      for (const type of [how, 'loadend']) fire(target, progressEvent(type));
    }
  }
}

defineHandlers(XMLHttpRequestEventTarget.prototype, [...PROGRESS_EVENTS, 'timeout']);
defineHandlers(XMLHttpRequest.prototype, ['readystatechange']);
defineInterface(XMLHttpRequestEventTarget);
defineInterface(XMLHttpRequestUpload);
defineInterface(XMLHttpRequest, STATES);

module.exports = { XMLHttpRequest, XMLHttpRequestEventTarget, XMLHttpRequestUpload };
