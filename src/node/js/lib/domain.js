'use strict';
// Node's `domain`. Loading it hooks domains into every emitter, and into the handling of uncaught errors.

const process = require('../../process/js/process.js');
const { activeDomain, currentLevel, enteredDomains, findLevel, moveTo } = require('./domain/nesting.js');
const { routeEmitted, routeIntercepted, routeThrown, setDomainOf } = require('./domain/routing.js');
const EventEmitter = require('./events.js');

/**
 * Whether `member` belongs to `owner`, directly or through other domains.
 * @type {(member: any, owner: object) => boolean}
 */
const belongsTo = ({ domain }, owner) => !!domain && (domain === owner || belongsTo(domain, owner));

class Domain extends EventEmitter {
  /** @type {object[]} */
  members = [];

  enter() {
    moveTo({ domain: this, outer: currentLevel() });
  }

  /** Also leaves the domains that were entered after this one. */
  exit() {
    const level = findLevel((domain) => domain === this);
    if (level) moveTo(level.outer);
  }

  /**
   * An emitter has one domain at most, and domains cannot own each other in a circle.
   * @param {any} emitter
   */
  add(emitter) {
    const former = emitter.domain;
    if (former !== this) former?.remove(emitter);
    if (former === this || belongsTo(this, emitter)) return;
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
    /** @type {(this: unknown, first: unknown, ...rest: unknown[]) => unknown} */
    return function runIntercepted(first, ...rest) {
      return first instanceof Error
        ? routeIntercepted(domain, callback, first)
        : callInside(domain, callback, this, rest);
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

const { emit } = EventEmitter.prototype;

/** @type {(this: any, name: string | symbol, ...args: unknown[]) => boolean} */
EventEmitter.prototype.emit = function (name, ...args) {
  const domain = this === process ? null : this.domain;
  if (domain && name !== 'error') return callInside(domain, emit, this, [name, ...args]);
  if (!domain || this.listenerCount('error') > 0) return emit.call(this, name, ...args);
  routeEmitted(this, args[0]);
  return false;
};

/** @param {object} emitter One that is being made. */
function adoptEmitter(emitter) {
  setDomainOf(emitter, (!(emitter instanceof Domain) && activeDomain()) || null);
}

const create = () => new Domain();

const api = {
  Domain,
  create,
  createDomain: create,
  get active() {
    return activeDomain();
  },
  get _stack() {
    return enteredDomains();
  },
};

EventEmitter.usingDomains = true;
process.addUncaughtExceptionCaptureCallback(routeThrown);
Object.defineProperty(process, 'domain', {
  get: activeDomain,
  set(domain) {
    moveTo(domain ? { domain, outer: undefined } : undefined, null);
  },
});

module.exports = { adoptEmitter, api };
