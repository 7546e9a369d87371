'use strict';
// Functions and methods that record their calls.

const { ERR_INVALID_ARG_VALUE, refuse, unsupported } = require('../lib/errors.js');
const { validateFunction } = require('../lib/validators.js');

/** A mock's `mock` property. */
class MockFunctionContext {
  /** @type {object[]} */
  #calls = [];
  /** @type {Map<number, Function>} */
  #once = new Map();
  #implementation;
  #original;
  #times;
  #putBack;

  /**
   * @param {Function} original
   * @param {Function} implementation
   * @param {number} times How many calls go to the implementation.
   * @param {() => void} [putBack]
   */
  constructor(original, implementation, times, putBack) {
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times;
    this.#putBack = putBack;
  }

  /** @type {(context: MockFunctionContext) => any} */
  static proxyFor = (context) =>
    new Proxy(context.#original, {
      get: (target, name) => (name === 'mock' ? context : Reflect.get(target, name)),
      apply: (_, receiver, args) => context.#record(args, receiver, undefined),
      construct: (_, args, target) => context.#record(args, undefined, target),
    });

  /** @type {(args: unknown[], receiver: unknown, target: Function | undefined) => any} */
  #record(args, receiver, target) {
    const index = this.#calls.length;
    const implementation = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();
    let result, error;
    try {
      result = target ? Reflect.construct(implementation, args, target) : Reflect.apply(implementation, receiver, args);
      return result;
    } catch (thrown) {
      throw (error = thrown);
    } finally {
      const called = { target: target && this.#original, this: target ? result : receiver };
      this.#calls.push({ arguments: args, error, result, stack: new Error(), ...called });
    }
  }

  get calls() {
    return [...this.#calls];
  }

  callCount() {
    return this.#calls.length;
  }

  resetCalls() {
    this.#calls = [];
  }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    validateFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  /** @type {(implementation: Function, onCall?: number) => void} */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    validateFunction(implementation, 'implementation');
    this.#once.set(onCall, implementation);
  }

  restore() {
    if (this.#putBack) this.#putBack();
    else this.#implementation = this.#original;
  }
}

/** @type {(object: any, name: PropertyKey) => PropertyDescriptor | undefined} */
const findProperty = (object, name) =>
  object
    ? (Object.getOwnPropertyDescriptor(object, name) ?? findProperty(Object.getPrototypeOf(object), name))
    : undefined;

/** @type {(args: any[]) => [functions: (Function | undefined)[], options: Record<string, any>]} */
const splitOptions = (args) => (typeof args.at(-1) === 'object' ? [args.slice(0, -1), args.at(-1)] : [args, {}]);

class MockTracker {
  /** @type {MockFunctionContext[]} */
  #mocks = [];

  /** @type {(...args: ConstructorParameters<typeof MockFunctionContext>) => any} */
  #make(...args) {
    const context = new MockFunctionContext(...args);
    this.#mocks.push(context);
    return MockFunctionContext.proxyFor(context);
  }

  /** @param {any[]} args The original, the implementation and options, each optional. */
  fn(...args) {
    const [[original = function () {}, implementation = original], { times = Infinity }] = splitOptions(args);
    validateFunction(original, 'original');
    validateFunction(implementation, 'implementation');
    return this.#make(original, implementation, times);
  }

  /** @type {(object: object, name: PropertyKey, ...args: any[]) => any} */
  method(object, name, ...args) {
    const [[implementation], { times = Infinity, getter, setter }] = splitOptions(args);
    const [property, part] = [findProperty(object, name), getter ? 'get' : setter ? 'set' : 'value'];
    const original = Reflect.get(property ?? {}, part);
    if (!property || typeof original !== 'function')
      throw ERR_INVALID_ARG_VALUE('methodName', original, 'must be a method');
    const mock = this.#make(original, implementation ?? original, times, () =>
      Object.defineProperty(object, name, property),
    );
    Object.defineProperty(object, name, { ...property, [part]: mock });
    return mock;
  }

  /** @type {(object: object, name: PropertyKey, ...args: any[]) => any} */
  getter(object, name, ...args) {
    const [[implementation], options] = splitOptions(args);
    return this.method(object, name, implementation, { ...options, getter: true });
  }

  /** @type {(object: object, name: PropertyKey, ...args: any[]) => any} */
  setter(object, name, ...args) {
    const [[implementation], options] = splitOptions(args);
    return this.method(object, name, implementation, { ...options, setter: true });
  }

  restoreAll() {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset() {
    this.restoreAll();
    this.#mocks = [];
  }

  get timers() {
    throw unsupported('mock.timers (--clock virtual skips all waiting instead)');
  }
}
refuse(MockTracker.prototype, 'mock', ['module', 'property']);

module.exports = { MockTracker };
