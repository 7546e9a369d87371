'use strict';
// How an error gets to a domain: it is thrown inside, emitted by a member, or passed to an intercepted callback.

const { activeDomain, currentLevel, findLevel, moveTo } = require('./nesting.js');

/** @type {(target: object, domain: object | null) => void} */
function setDomainOf(target, domain) {
  Reflect.defineProperty(target, 'domain', { value: domain, writable: true, configurable: true, enumerable: false });
}

/**
 * @param {any} domain
 * @param {any} error
 * @param {object} origin The documented properties that tell how it came.
 */
function deliver(domain, error, origin) {
  if (Object(error) === error) {
    setDomainOf(error, domain);
    for (const [name, value] of Object.entries(origin)) Reflect.set(error, name, value);
  }
  domain.emit('error', error);
}

/** Listeners run outside the active domain, or what they throw would come back to them. */
const levelForListeners = () => findLevel((domain) => domain !== activeDomain());

/**
 * Offers the error to one domain after another, from the inside out. One that throws replaces the error, and one with
 * no listener throws it on as it is. Says whether a domain took it.
 * @param {unknown} error
 */
function routeThrown(error) {
  const isListening = (/** @type {any} */ domain) => domain.listenerCount('error') > 0;
  /** @type {'unheard' | 'thrown on' | 'taken'} */
  let fate = 'unheard';
  while (fate !== 'taken' && findLevel(isListening)) {
    const domain = activeDomain();
    moveTo(levelForListeners());
    try {
      deliver(domain, error, { domainThrown: true });
      fate = 'taken';
    } catch (next) {
      [fate, error] = ['thrown on', next];
    }
  }
  moveTo(undefined, null);
  if (fate === 'thrown on') throw error;
  return fate === 'taken';
}

/**
 * For an `error` event that has no listener.
 * @type {(emitter: any, error: unknown) => void}
 */
function routeEmitted(emitter, error) {
  error ||= require('../errors.js').coded(Error, 'ERR_UNHANDLED_ERROR', 'Unhandled error.');
  const [level, outside] = [currentLevel(), activeDomain() === null ? null : undefined];
  moveTo(levelForListeners(), null);
  deliver(emitter.domain, error, { domainEmitter: emitter, domainThrown: false });
  moveTo(level, outside);
}

/** @type {(domain: object, callback: Function, error: Error) => void} */
function routeIntercepted(domain, callback, error) {
  deliver(domain, error, { domainBound: callback, domainThrown: false });
}

module.exports = { routeEmitted, routeIntercepted, routeThrown, setDomainOf };
