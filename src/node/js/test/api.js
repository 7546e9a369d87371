'use strict';
// `node:test`, for a file that is run by itself.

const process = require('../../process/js/process.js');
const { refused } = require('../lib/refused.js');
const assert = require('../lib/assert.js');
const { refuse } = require('../lib/errors.js');
const { MockTracker } = require('./mock.js');
const { printResult, printSummary, startStopwatch } = require('./report.js');
const { Test, owner } = require('./test.js');

/** @typedef {InstanceType<typeof Test>} TestNode */

const STALLED = 'Promise resolution is still pending but the event loop has already resolved';

/** @type {TestNode | undefined} */
let root;

/** @returns {TestNode} */
const currentTest = () => owner.getStore() ?? (root ??= startRun());

/** Makes the parent of the top-level tests, which ends when the loop has nothing left to do. */
function startRun() {
  const [run, elapsed] = [new Test(undefined, '<root>', {}, () => {}, true), startStopwatch()];
  run.onChildOver = printResult;
  Promise.resolve().then(() => run.open());

  process.on('uncaughtException', blame).on('unhandledRejection', blame);
  process.on('beforeExit', async function finish() {
    const stalled = innermostPending(run);
    if (stalled) {
      stalled.stop(STALLED, true);
      // Another turn, so that the loop runs out again.
      require('native:node').setImmediate(() => {});
      return;
    }
    process.off('beforeExit', finish);
    await run.close();
    await run.attempt(() => run.runHooks('after'));
    run.isOver = true;
    run.duration = elapsed();
    printSummary(run);
    if (run.hasFailed) process.exitCode = 1;
  });
  return run;
}

/** @type {(parent: TestNode) => TestNode | undefined} */
function innermostPending(parent) {
  const pending = parent.children.find((child) => !child.isOver);
  return pending && (innermostPending(pending) ?? pending);
}

/**
 * An uncaught error fails the test that scheduled its callback. Any other ends the process, as without tests.
 * @param {unknown} error
 */
function blame(error) {
  const test = owner.getStore();
  if (test && !test.isOver) return test.stop(error, false);
  if (!test || root?.isOver) throw error;
  root?.notes.push(`Error: Test "${test.name}" generated asynchronous activity after the test ended: ${error}`);
  process.exitCode = 1;
}

/** What a test's function is given. */
class TestContext {
  #test;
  /** @type {InstanceType<typeof MockTracker> | undefined} */
  #mock;
  #assertions = 0;

  /** @param {TestNode} test */
  constructor(test) {
    this.#test = test;
  }

  get name() {
    return this.#test.name;
  }

  get fullName() {
    const names = [];
    for (let test = this.#test; test.parent; test = test.parent) names.unshift(test.name);
    return names.join(' > ');
  }

  get signal() {
    return this.#test.signal;
  }

  get mock() {
    if (this.#mock === undefined) this.signal.addEventListener('abort', () => this.#mock?.reset());
    return (this.#mock ??= new MockTracker());
  }

  /** The functions of `assert`, which count towards a plan. */
  get assert() {
    const counted =
      (/** @type {Function} */ check) =>
      (/** @type {unknown[]} */ ...args) => (this.#assertions++, check(...args));
    const checks = Object.entries(assert).filter(([name]) => /^(?!strict$)[a-z]/.test(name));
    return Object.fromEntries(checks.map(([name, check]) => [name, counted(check)]));
  }

  /** @param {number} count */
  plan(count) {
    this.#test.hooks.after.unshift(() => {
      const seen = this.#assertions + this.#test.children.length;
      if (seen !== count) throw `plan expected ${count} assertions but received ${seen}`;
    });
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#test.notes.push(String(message));
  }

  /** @param {string} [reason] */
  skip(reason) {
    this.#test.skip = reason ?? true;
  }

  /** @param {string} [reason] */
  todo(reason) {
    this.#test.todo = reason ?? true;
  }

  /** @param {unknown[]} args */
  test(...args) {
    return declare(this.#test, args, {}, false);
  }

  /** @param {Function} hook */
  before(hook) {
    this.#test.hooks.before.push(hook);
    this.#test.attempt(() => this.#test.prepare());
  }

  /** @param {Function} hook */
  after(hook) {
    this.#test.hooks.after.push(hook);
  }

  /** @param {Function} hook */
  beforeEach(hook) {
    this.#test.hooks.beforeEach.push(hook);
  }

  /** @param {Function} hook */
  afterEach(hook) {
    this.#test.hooks.afterEach.push(hook);
  }
}
refuse(TestContext.prototype, 'TestContext', ['runOnly', 'waitFor']);

/**
 * @param {TestNode} parent
 * @param {any[]} args A name, options and a function, each optional.
 * @param {object} overrides
 * @param {boolean} isSuite
 */
function declare(parent, args, overrides, isSuite) {
  const ofType = (/** @type {string} */ type) => args.find((argument) => typeof argument === type);
  const name = ofType('string') || ofType('function')?.name || '<anonymous>';
  const options = { ...ofType('object'), ...overrides };
  const body = options.expectFailure ? refused("The option 'expectFailure'") : (ofType('function') ?? (() => {}));
  const test = new Test(parent, name, options, body, isSuite);
  const context = (test.context = new TestContext(test));
  if (options.plan && !isSuite) context.plan(options.plan);
  if (isSuite && !test.skip) {
    // A suite's function runs now, to declare its tests.
    const declared = owner.run(test, () => test.attempt(() => body.call(context, context)));
    test.body = () => declared;
  }
  parent.add(test);
  return parent.isSuite && parent.parent ? Promise.resolve() : test.ending.promise;
}

/** @param {boolean} isSuite */
function declarer(isSuite) {
  const variant =
    (/** @type {object} */ overrides) =>
    (/** @type {unknown[]} */ ...args) =>
      declare(currentTest(), args, overrides, isSuite);
  return Object.assign(variant({}), {
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
    only: variant({ only: true }),
  });
}

/** @param {import('./test.js').HookKind} kind */
const hookAdder = (kind) => (/** @type {Function} */ hook) => void currentTest().hooks[kind].push(hook);

const [test, suite] = [declarer(false), declarer(true)];

module.exports = Object.assign(test, {
  test,
  it: test,
  suite,
  describe: suite,
  before: hookAdder('before'),
  after: hookAdder('after'),
  beforeEach: hookAdder('beforeEach'),
  afterEach: hookAdder('afterEach'),
  mock: new MockTracker(),
});
refuse(test, 'test', ['expectFailure', 'run']);
