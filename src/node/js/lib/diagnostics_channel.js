'use strict';
// Node's `diagnostics_channel`. The built-in modules publish nothing on it, so their channels are refused.

const { nextTick } = require('native:node');
const { ERR_INVALID_ARG_TYPE, unsupported } = require('./errors.js');
const { validateFunction } = require('./validators.js');

/** @typedef {string | symbol} Name */

/** The channels on which Node publishes what a script can do here. */
const BUILT_IN =
  /^(console\.(log|info|debug|warn|error)|net\.(client|server)\.socket|child_process|worker_threads|tracing:(module\.(require|import)|net\.server\.listen|child_process\.spawn):\w+)$/;

/** @param {Name} name */
function refuseBuiltIn(name) {
  if (typeof name === 'string' && BUILT_IN.test(name)) throw unsupported(`The diagnostics channel '${name}'`);
}

/** @param {unknown} error A subscriber's, which must not reach the publisher. */
function throwLater(error) {
  nextTick(() => {
    throw error;
  });
}

/**
 * Calls `run` inside each store, the last outermost. One whose transform throws is left out.
 * @type {(stores: [store: any, transform: Function | undefined][], message: unknown, run: () => unknown) => unknown}
 */
function inStores(stores, message, run) {
  for (let binding; (binding = stores.pop());) {
    const [store, transform] = binding;
    let value = message;
    try {
      if (transform) value = transform(message);
    } catch (error) {
      throwLater(error);
      continue;
    }
    return store.run(value, () => inStores(stores, message, run));
  }
  return run();
}

/** @type {Map<Name, Channel>} */
const channels = new Map();

class Channel {
  /** @type {Function[]} */
  #subscribers = [];
  /** @type {Map<any, Function | undefined>} */
  #stores = new Map();

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  /** @param {Function} subscriber */
  subscribe(subscriber) {
    validateFunction(subscriber, 'subscription');
    refuseBuiltIn(this.name);
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Function} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** @type {(store: object, transform?: Function) => void} */
  bindStore(store, transform) {
    refuseBuiltIn(this.name);
    this.#stores.set(store, transform);
  }

  /** @param {object} store */
  unbindStore(store) {
    return this.#stores.delete(store);
  }

  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /** @type {(message: unknown, callback: Function, receiver?: unknown, ...args: unknown[]) => any} */
  runStores(message, callback, receiver, ...args) {
    return inStores([...this.#stores], message, () => {
      this.publish(message);
      return Reflect.apply(callback, receiver, args);
    });
  }
}

/** @param {Name} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol')
    throw ERR_INVALID_ARG_TYPE('channel', ['string', 'symbol'], name);
  return channels.get(name) ?? new Channel(name);
}

const EVENTS = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

/** @typedef {Record<(typeof EVENTS)[number], Channel>} Channels */

/**
 * Calls `run` between the events `start` and `end`.
 * @type {(channels: Channels, context: any, run: () => unknown) => any}
 */
function traced({ start, end, error }, context, run) {
  return start.runStores(context, () => {
    try {
      return run();
    } catch (thrown) {
      context.error = thrown;
      error.publish(context);
      throw thrown;
    } finally {
      end.publish(context);
    }
  });
}

/** @type {(channels: Channels, context: any, hasFailed: boolean, outcome: unknown) => void} */
function noteOutcome({ error }, context, hasFailed, outcome) {
  context[hasFailed ? 'error' : 'result'] = outcome;
  if (hasFailed) error.publish(context);
}

class TracingChannel {
  /** @type {Channels} */
  #channels;

  /** @param {any} source A name, or the five channels. */
  constructor(source) {
    if (typeof source !== 'string' && !EVENTS.every((event) => source?.[event] instanceof Channel)) {
      throw ERR_INVALID_ARG_TYPE('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
    }
    for (const event of EVENTS) {
      const value = typeof source === 'string' ? channel(`tracing:${source}:${event}`) : source[event];
      Object.defineProperty(this, event, { value });
    }
    this.#channels = /** @type {any} */ (this);
  }

  get hasSubscribers() {
    return EVENTS.some((event) => this.#channels[event].hasSubscribers);
  }

  /** @param {Record<string, Function>} subscribers */
  subscribe(subscribers) {
    for (const event of EVENTS) if (subscribers[event]) this.#channels[event].subscribe(subscribers[event]);
  }

  /** @param {Record<string, Function>} subscribers */
  unsubscribe(subscribers) {
    const given = EVENTS.filter((event) => subscribers[event]);
    return given.map((event) => this.#channels[event].unsubscribe(subscribers[event])).every(Boolean);
  }

  /** @type {(fn: Function, context?: any, receiver?: unknown, ...args: unknown[]) => unknown} */
  traceSync(fn, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, receiver, args);
    return traced(this.#channels, context, () => (context.result = Reflect.apply(fn, receiver, args)));
  }

  /** @type {(fn: Function, context?: any, receiver?: unknown, ...args: unknown[]) => unknown} */
  tracePromise(fn, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, receiver, args);
    const settle = (/** @type {boolean} */ hasFailed) => (/** @type {unknown} */ outcome) => {
      noteOutcome(this.#channels, context, hasFailed, outcome);
      this.#channels.asyncStart.publish(context);
      this.#channels.asyncEnd.publish(context);
      return hasFailed ? Promise.reject(outcome) : outcome;
    };
    const run = () => Promise.resolve(Reflect.apply(fn, receiver, args)).then(settle(false), settle(true));
    return traced(this.#channels, context, run);
  }

  /** @type {(fn: Function, position?: number, context?: any, receiver?: unknown, ...args: any[]) => unknown} */
  traceCallback(fn, position = -1, context = {}, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, receiver, args);
    const [channels, callback] = [this.#channels, args.at(position)];
    validateFunction(callback, 'callback');
    /** @type {(this: unknown, ...results: unknown[]) => unknown} */
    function finish(...results) {
      noteOutcome(channels, context, Boolean(results[0]), results[0] || results[1]);
      return channels.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, results);
        } finally {
          channels.asyncEnd.publish(context);
        }
      });
    }
    return traced(channels, context, () => Reflect.apply(fn, receiver, args.with(position, finish)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (/** @type {Name} */ name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (/** @type {Name} */ name, /** @type {Function} */ subscriber) => channel(name).subscribe(subscriber),
  unsubscribe: (/** @type {Name} */ name, /** @type {Function} */ subscriber) => channel(name).unsubscribe(subscriber),
  tracingChannel: (/** @type {unknown} */ source) => new TracingChannel(source),
};
