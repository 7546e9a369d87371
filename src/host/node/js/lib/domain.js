'use strict';
// Node's `domain`. The active domain is part of the async context, so callbacks inherit it. The domains under it last
// only as long as the callback that entered them.

const { turn } = require('native:async_context');
const process = require('../core/process.js');
const { AsyncLocalStorage } = require('./async_hooks.js');
const EventEmitter = require('./events.js');

const storage = new AsyncLocalStorage();

/** @type {Domain[]} */
let entered = [];
let enteredInTurn = -1;

/**
 * What `process.domain` is outside any: Node leaves `undefined` after an exit, and `null` after an error.
 * @type {null | undefined}
 */
let none = null;

/** @returns {Domain | null | undefined} */
const active = () => storage.getStore() ?? none;

function stack() {
  const domain = storage.getStore();
  if (enteredInTurn !== turn() || entered.at(-1) !== domain) entered = domain ? [domain] : [];
  return entered;
}

/** @type {(domains: Domain[], ifEmpty?: null) => void} */
function setStack(domains, ifEmpty) {
  storage.enterWith(domains.at(-1));
  entered = domains;
  enteredInTurn = turn();
  none = ifEmpty;
}

/** The stack that the active domain's own `error` listeners run in. */
const outerStack = () => stack().slice(0, stack().findLastIndex((domain) => domain !== active()) + 1);

/** @type {(target: object, domain: Domain | null) => void} */
function setDomainOf(target, domain) {
  Reflect.defineProperty(target, 'domain', { value: domain, writable: true, configurable: true, enumerable: false });
}

/** @type {(error: any, domain: Domain, fields: object) => void} */
function annotate(error, domain, fields) {
  if (Object(error) !== error) return;
  setDomainOf(error, domain);
  for (const [name, value] of Object.entries(fields)) Reflect.set(error, name, value);
}

class Domain extends EventEmitter {
  /** @type {object[]} */
  members = [];

  enter() {
    setStack([...stack(), this]);
  }

  /** Also leaves the domains that were entered after this one. */
  exit() {
    const index = stack().lastIndexOf(this);
    if (index >= 0) setStack(stack().slice(0, index));
  }

  /** @param {any} emitter */
  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    for (let owner = this.domain; owner; owner = owner.domain) if (owner === emitter) return;
    setDomainOf(emitter, this);
    this.members.push(emitter);
  }

  /** @param {any} emitter */
  remove(emitter) {
    setDomainOf(emitter, null);
    this.members = this.members.filter((member) => member !== emitter);
  }

  /** @type {(callback: Function, ...args: unknown[]) => unknown} */
  run(callback, ...args) {
    return callInside(this, callback, this, args);
  }

  /** @param {Function} callback */
  bind(callback) {
    const domain = this;
    /** @type {(this: unknown, ...args: unknown[]) => unknown} */
    function runBound(...args) {
      return callInside(domain, callback, this, args);
    }
    setDomainOf(runBound, domain);
    return runBound;
  }

  /** @param {Function} callback */
  intercept(callback) {
    const domain = this;
    /** @type {(this: unknown, error: unknown, ...args: unknown[]) => unknown} */
    return function runIntercepted(error, ...args) {
      if (!(error instanceof Error)) return callInside(domain, callback, this, args);
      annotate(error, domain, { domainBound: callback, domainThrown: false });
      return void domain.emit('error', error);
    };
  }
}

/**
 * A callback that throws stays inside, which is how the domain gets the error.
 * @type {(domain: Domain, callback: Function, receiver: unknown, args: unknown[]) => any}
 */
function callInside(domain, callback, receiver, args) {
  domain.enter();
  const result = Reflect.apply(callback, receiver, args);
  domain.exit();
  return result;
}

/**
 * Gives an uncaught error to the active domain, and what that throws to the next one out.
 * @param {unknown} error
 */
function catchUncaught(error) {
  const domain = active();
  const isCaught = stack().some((each) => each.listenerCount('error') > 0);
  if (domain && isCaught) {
    annotate(error, domain, { domainThrown: true });
    setStack(outerStack());
    try {
      domain.emit('error', error);
    } catch (second) {
      if (!catchUncaught(second)) throw second;
    }
  }
  setStack([], null);
  return isCaught;
}

/** @type {(emitter: any, error: unknown) => boolean} */
function passOnError(emitter, error) {
  error ||= require('./errors.js').coded(Error, 'ERR_UNHANDLED_ERROR', 'Unhandled error.');
  const { domain } = emitter;
  annotate(error, domain, { domainEmitter: emitter, domainThrown: false });
  const before = stack();
  setStack(outerStack(), null);
  domain.emit('error', error);
  setStack(before);
  return false;
}

const { emit } = EventEmitter.prototype;

/** @type {(this: any, name: string | symbol, ...args: unknown[]) => boolean} */
EventEmitter.prototype.emit = function (name, ...args) {
  const isHeardError = name === 'error' && this.listenerCount(name) > 0;
  if (!this.domain || this === process || isHeardError) return emit.call(this, name, ...args);
  return name === 'error' ? passOnError(this, args[0]) : callInside(this.domain, emit, this, [name, ...args]);
};

/** @param {object} emitter One that is being made. */
function adoptEmitter(emitter) {
  setDomainOf(emitter, (!(emitter instanceof Domain) && active()) || null);
}

const create = () => new Domain();

const api = {
  Domain,
  create,
  createDomain: create,
  get active() {
    return active();
  },
  get _stack() {
    return stack();
  },
};

EventEmitter.usingDomains = true;
process.addUncaughtExceptionCaptureCallback(catchUncaught);
Object.defineProperty(process, 'domain', {
  get: active,
  set(domain) {
    setStack(domain ? [domain] : [], null);
  },
});

module.exports = { adoptEmitter, api };
