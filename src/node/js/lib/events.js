'use strict';
// Node's `events`. Libraries read `_events`, so it keeps Node's shape: one listener, or an array of several. An array
// is only ever appended to or replaced, so `emit` walks it without making a copy.

const { validateBoolean, validateFunction, validateNumber } = require('./validators.js');

/** @typedef {string | symbol} Name */
/** @typedef {Function & { listener?: Function }} Listener */
/** @typedef {Listener[] & { warned?: boolean }} List */

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const kCapture = Symbol('kCapture');
let defaultMaxListeners = 10;

const helpers = () => require('./events-helpers.js');
const limits = () => require('./events-limits.js');

/** @type {(entry: Listener | Listener[] | undefined) => Listener[]} */
const asList = (entry) => (typeof entry === 'function' ? [entry] : (entry ?? []));

/** @type {(listener: Listener) => Function} */
const unwrap = (listener) => listener.listener ?? listener;

/**
 * A plain function, not a class, because older code inherits with `EventEmitter.call(this)`.
 * @type {any}
 */
const EventEmitter = /** @this {any} */ function EventEmitter(/** @type {any} */ options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetAll(this);
  this._maxListeners ||= undefined;
  if (options?.captureRejections) validateBoolean(options.captureRejections, 'options.captureRejections');
  this[kCapture] = options?.captureRejections || prototype[kCapture];
  if (/** @type {any} */ (EventEmitter).usingDomains) require('./domain.js').adoptEmitter(this);
};
const { prototype } = EventEmitter;

/** @param {any} emitter */
function forgetAll(emitter) {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

/** @type {(emitter: any, name: Name, listener: Listener, first: boolean) => any} */
function add(emitter, name, listener, first) {
  if (typeof listener !== 'function') validateFunction(listener, 'listener');
  if (emitter._events === undefined) forgetAll(emitter);
  else if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, unwrap(listener));

  const before = emitter._events[name];
  if (before === undefined) {
    emitter._events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  /** @type {List} */
  const list = first ? [listener].concat(before) : asList(before);
  if (!first) list.push(listener);
  replaceList(emitter, name, list);
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    limits().warnOfLeak(emitter, name, list.length, limit);
  }
  return emitter;
}

/** @type {(emitter: any, name: Name, list: List) => void} */
function replaceList(emitter, name, list) {
  if (emitter._events[name].warned) list.warned = true;
  emitter._events[name] = list.length === 1 ? list[0] : list;
}

/** @type {(emitter: any, name: Name, listener: Function) => Listener} */
function oneShot(emitter, name, listener) {
  validateFunction(listener, 'listener');
  let fired = false;
  /** @param {unknown[]} args */
  function wrapper(...args) {
    if (fired) return undefined;
    fired = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, args);
  }
  wrapper.listener = listener;
  return wrapper;
}

/** @param {unknown} error */
function unhandled(error) {
  if (error instanceof Error) return error;
  let shown;
  try {
    shown = require('../../../web/js/inspect.js').inspect(error);
  } catch {
    shown = error;
  }
  const { coded } = require('./errors.js');
  return Object.assign(coded(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`), { context: error });
}

/**
 * Turns the rejection of an async listener into an `error` event.
 * @type {(emitter: any, result: any, name: Name, args: unknown[]) => void}
 */
function captureRejection(emitter, result, name, args) {
  const report = (/** @type {unknown} */ error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, name, ...args);
      return;
    }
    // Were an error listener's own rejection captured, it would be called for ever.
    emitter[kCapture] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[kCapture] = true;
    }
  };
  try {
    const { then } = result;
    if (typeof then !== 'function') return;
    then.call(result, undefined, (/** @type {unknown} */ error) => require('native:node').nextTick(report, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

/** @type {ThisType<any> & Record<string, any>} */
const methods = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  /** @param {number} limit */
  setMaxListeners(limit) {
    validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },

  getMaxListeners() {
    return this._maxListeners ?? defaultMaxListeners;
  },

  /** @type {(name: Name, ...args: unknown[]) => boolean} */
  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    const entry = this._events?.[name];
    if (entry === undefined) {
      if (name === 'error') throw unhandled(args[0]);
      return false;
    }
    if (typeof entry === 'function') {
      const result = entry.apply(this, args);
      if (result && this[kCapture]) captureRejection(this, result, name, args);
      return true;
    }
    for (let i = 0, count = entry.length; i < count; i++) {
      const result = entry[i].apply(this, args);
      if (result && this[kCapture]) captureRejection(this, result, name, args);
    }
    return true;
  },

  /** @type {(name: Name, listener: Function) => any} */
  addListener(name, listener) {
    return add(this, name, listener, false);
  },

  /** @type {(name: Name, listener: Function) => any} */
  prependListener(name, listener) {
    return add(this, name, listener, true);
  },

  /** @type {(name: Name, listener: Function) => any} */
  once(name, listener) {
    this.on(name, oneShot(this, name, listener));
    return this;
  },

  /** @type {(name: Name, listener: Function) => any} */
  prependOnceListener(name, listener) {
    this.prependListener(name, oneShot(this, name, listener));
    return this;
  },

  /** @type {(name: Name, listener: Listener) => any} */
  removeListener(name, listener) {
    if (typeof listener !== 'function') validateFunction(listener, 'listener');
    const list = asList(this._events?.[name]);
    // A `once` wrapper is only ever in the list as itself, and the engine's own search is much the quicker.
    let index = listener.listener ? list.lastIndexOf(listener) : list.length - 1;
    while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
    if (index < 0) return this;
    if (list.length > 1) {
      replaceList(this, name, list.toSpliced(index, 1));
    } else {
      delete this._events[name];
      this._eventsCount--;
    }
    if (this._events.removeListener !== undefined) {
      this.emit('removeListener', name, list.length === 1 ? unwrap(list[0]) : listener);
    }
    return this;
  },

  /** @param {[Name?]} args */
  removeAllListeners(...args) {
    const events = this._events;
    if (events === undefined) return this;
    if (args.length === 0) {
      if (events.removeListener !== undefined) {
        for (const name of Reflect.ownKeys(events)) if (name !== 'removeListener') this.removeAllListeners(name);
        this.removeAllListeners('removeListener');
      }
      forgetAll(this);
      return this;
    }
    const name = /** @type {Name} */ (args[0]);
    if (events.removeListener !== undefined) {
      for (const listener of asList(events[name]).toReversed()) this.removeListener(name, listener);
    } else if (events[name] !== undefined) {
      delete events[name];
      this._eventsCount--;
    }
    return this;
  },

  /** @param {Name} name */
  listeners(name) {
    return asList(this._events?.[name]).map(unwrap);
  },

  /** @param {Name} name */
  rawListeners(name) {
    return [...asList(this._events?.[name])];
  },

  /** @type {(name: Name, listener?: Function) => number} */
  listenerCount(name, listener) {
    const entry = this._events?.[name];
    if (entry === undefined) return 0;
    if (listener) return asList(entry).filter((each) => each === listener || each.listener === listener).length;
    return typeof entry === 'function' ? 1 : entry.length;
  },

  eventNames() {
    return Reflect.ownKeys(this._events ?? {});
  },
};
Object.assign(prototype, methods, { on: methods.addListener, off: methods.removeListener });
Object.defineProperty(prototype, kCapture, { value: false, writable: true });

Object.assign(EventEmitter, {
  EventEmitter,
  errorMonitor,
  captureRejectionSymbol,
  usingDomains: false,
  /** @type {(emitter: unknown, name: Name, options?: object) => Promise<unknown[]>} */
  once: (emitter, name, options) => helpers().once(emitter, name, options),
  /** @type {(emitter: unknown, name: Name, options?: object) => object} */
  on: (emitter, name, options) => helpers().on(emitter, name, options),
  /** @type {(signal: unknown, listener: Function) => object} */
  addAbortListener: (signal, listener) => helpers().addAbortListener(signal, listener),
  /** @type {(emitter: unknown, name: Name) => Function[]} */
  getEventListeners: (emitter, name) => helpers().getEventListeners(emitter, name),
  /** @type {(emitter: any, name: Name) => number} */
  listenerCount: (emitter, name) => helpers().getEventListeners(emitter, name).length,
  /** @type {(emitter: any) => number} */
  getMaxListeners: (emitter) => limits().limitOf(emitter),
  /** @type {(limit?: number, ...emitters: any[]) => void} */
  setMaxListeners(limit = defaultMaxListeners, ...emitters) {
    validateNumber(limit, 'setMaxListeners', 0);
    if (emitters.length === 0) defaultMaxListeners = limit;
    for (const emitter of emitters) limits().setLimit(emitter, limit);
  },
});

Object.defineProperties(EventEmitter, {
  EventEmitterAsyncResource: {
    enumerable: true,
    configurable: true,
    get: () => require('./events-async-resource.js'),
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) {
      validateNumber(limit, 'defaultMaxListeners', 0);
      defaultMaxListeners = limit;
    },
  },
  captureRejections: {
    enumerable: true,
    get: () => prototype[kCapture],
    set(capture) {
      validateBoolean(capture, 'EventEmitter.captureRejections');
      prototype[kCapture] = capture;
    },
  },
});

module.exports = EventEmitter;
