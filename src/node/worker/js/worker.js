'use strict';
// Node's `Worker`, as its parent sees it.

const { carry } = require('native:async_context');
const { nextTick, resource } = require('native:node');
const ports = require('native:ports');
const native = require('native:worker');
const EventEmitter = require('../../js/lib/events.js');
const { sendWithTransfer } = require('./message-port.js');
const { addSource } = require('../../js/unfinished.js');
const { WorkerOutput, inputToWorker } = require('./stdio.js');
const { thread } = require('./thread.js');

/** @import { PortHandle } from 'native:ports' */
/** @import { Notice } from './thread.js' */

const errors = () => require('../../js/lib/errors.js');

/**
 * The control port of each running worker, by the port for its messages.
 * @type {Map<PortHandle, PortHandle>}
 */
const running = new Map();

addSource(function* () {
  for (const [handle, control] of running) {
    for (const where of ports.undelivered(handle)) yield { what: 'message from a worker', where };
    for (let left; (left = ports.takeMessage(control));) {
      if (typeof left[0][0] === 'number' && left[0][1]) yield { what: 'output from a worker' };
    }
  }
});

/**
 * @param {unknown} script
 * @param {boolean} isCode
 * @returns {import('./thread.js').Entry}
 */
function entryOf(script, isCode) {
  const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, coded } = errors();
  if (isCode) {
    if (typeof script === 'string') return { code: script };
    throw ERR_INVALID_ARG_VALUE('options.eval', isCode, "must be false when 'filename' is not a string");
  }
  if (typeof script === 'string') {
    if (/^\.{0,2}\//.test(script)) return { path: require('../../js/lib/path.js').resolve(script) };
    const rule = "must be an absolute path or a relative path starting with './' or '../'";
    const scheme = /^(file:\/\/|data:)/.exec(script)?.[0];
    const advice = scheme ? ` Wrap ${scheme} URLs with \`new URL\`.` : '';
    const message = `The worker script or module filename ${rule}.${advice} Received "${script}"`;
    throw coded(TypeError, 'ERR_WORKER_PATH', message);
  }
  const { URL, fileURLToPath } = require('../../js/lib/url.js');
  if (!(script instanceof URL)) throw ERR_INVALID_ARG_TYPE('filename', ['string', 'URL'], script);
  return String(script).startsWith('data:')
    ? { code: `import ${JSON.stringify(script)}` }
    : { path: fileURLToPath(script) };
}

/**
 * Undefined if the worker is to share this thread's variables.
 * @param {unknown} given
 */
function environmentFor(given) {
  if (given === Symbol.for('nodejs.worker_threads.SHARE_ENV'))
    return void require('../../process/js/environment.js').shareVariables();
  const variables = given ?? require('../../process/js/process.js').env;
  if (typeof variables !== 'object') {
    const expected = ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'];
    throw errors().ERR_INVALID_ARG_TYPE('options.env', expected, given);
  }
  return Object.entries(variables).map(([name, value]) => [name, `${value}`]);
}

/**
 * The worker's first message.
 * @param {unknown} script
 * @param {any} options
 */
function instructionsFor(script, options) {
  const { validateArray, validateString } = require('../../js/lib/validators.js');
  const { argv = [], execArgv = require('../../js/main.js').launch.execArgv, name = '', workerData } = options;
  validateArray(argv, 'options.argv');
  validateArray(execArgv, 'options.execArgv');
  validateString(name, 'options.name');
  if (execArgv.length > 0) require('../../process/js/flags.js').checkFlags(execArgv);
  if (Object.keys(options.resourceLimits ?? {}).length > 0) {
    throw errors().unsupported("The Worker option 'resourceLimits'");
  }
  const entry = entryOf(script, Boolean(options.eval));
  const [environment, { environmentData }] = [environmentFor(options.env), thread];
  const given = { environmentData, name: name.trim(), workerData, hasStdin: Boolean(options.stdin) };
  return { entry, argv: argv.map(String), execArgv, environment, ...given };
}

class Worker extends EventEmitter {
  #handle;
  #control;
  #id;
  #name;
  #resource;
  #stdin;
  #outputs;
  #isTerminating = false;
  /** Node's worker cannot start within the task that makes it, though ours can. */
  #isTerminatedAtOnce = false;

  /**
   * @param {unknown} script
   * @param {any} [options]
   */
  constructor(script, options = {}) {
    super();
    const start = instructionsFor(script, options);
    // Poll serves the older port first.
    const [control, farControl] = ports.createChannel();
    const [near, far] = ports.createChannel();
    sendWithTransfer(near, start, [...(options.transferList ?? [])]);
    this.#control = control;
    this.#stdin = options.stdin ? inputToWorker(control) : null;
    this.#outputs = [new WorkerOutput(control, 1, !options.stdout), new WorkerOutput(control, 2, !options.stderr)];
    this.#handle = near;
    this.#name = start.name;
    this.#id = native.spawn(
      far,
      farControl,
      start.environment === undefined,
      carry((/** @type {number} */ code) => this.#finish(code)),
    );
    this.#resource = resource('Worker');
    running.set(near, control);
    const receive = carry((/** @type {unknown} */ value) => this.emit('message', value));
    ports.listen(near, 'drain', receive);
    ports.listen(
      control,
      'drain',
      carry((/** @type {Notice} */ notice) => this.#hear(notice)),
    );
    ports.markInternal(control);
    const process = require('../../process/js/process.js');
    nextTick(() => {
      this.#isTerminatedAtOnce = this.#isTerminating;
      for (const output of this.#outputs) output.askForMore();
      process.emit('worker', this);
    });
  }

  /** -1 once the worker has stopped. */
  get threadId() {
    return this.#id;
  }

  get threadName() {
    return this.#id < 0 ? null : this.#name;
  }

  get stdin() {
    return this.#stdin;
  }

  get stdout() {
    return this.#outputs[0].stream;
  }

  get stderr() {
    return this.#outputs[1].stream;
  }

  /**
   * @param {unknown} value
   * @param {unknown} [transfer]
   */
  postMessage(value, transfer) {
    if (this.#id < 0) return;
    if (transfer === undefined) ports.post(this.#handle, value);
    else sendWithTransfer(this.#handle, value, transfer);
  }

  terminate() {
    if (this.#id < 0) return Promise.resolve(undefined);
    this.ref();
    this.#isTerminating = true;
    native.terminate(this.#id);
    return new Promise((resolve) => this.once('exit', resolve));
  }

  async [Symbol.asyncDispose]() {
    await this.terminate();
  }

  ref() {
    this.#resource.ref();
  }

  unref() {
    this.#resource.unref();
  }

  /** @param {Notice} notice */
  #hear(notice) {
    if (notice === 'online') {
      if (!this.#isTerminatedAtOnce) this.emit('online');
    } else if (notice[0] === 'error') {
      const [, error, fields] = notice;
      this.emit('error', fields ? Object.assign(error, fields) : error);
    } else {
      this.#outputs[notice[0] - 1].receive(notice[1]);
    }
  }

  /**
   * What the worker has left on its ports comes first: the messages, and only then the notices.
   * @param {number} code
   */
  #finish(code) {
    if (this.#id < 0) return;
    for (let left; (left = ports.takeMessage(this.#handle));) this.emit('message', left[0]);
    for (let left; (left = ports.takeMessage(this.#control));) this.#hear(left[0]);
    running.delete(this.#handle);
    ports.close(this.#handle);
    ports.close(this.#control);
    for (const output of this.#outputs) output.end();
    this.#resource.close();
    this.#id = -1;
    this.emit('exit', code);
  }
}

errors().refuse(Worker.prototype, 'Worker', ['cpuUsage', 'getHeapSnapshot', 'getHeapStatistics']);

module.exports = { Worker };
