'use strict';
// Node's `Worker`, as its parent sees it.

const { carry } = require('native:async_context');
const { deserialize } = require('native:clone');
const { nextTick, resource } = require('native:node');
const ports = require('native:ports');
const native = require('native:worker');
const EventEmitter = require('../../js/lib/events.js');
const { sendWithTransfer } = require('./message-port.js');
const { addSource } = require('../../js/unfinished.js');
const { thread } = require('./thread.js');

const errors = () => require('../../js/lib/errors.js');

/**
 * The ports of the running workers.
 * @type {Set<import('native:ports').PortHandle>}
 */
const running = new Set();

addSource(() =>
  [...running].flatMap((handle) =>
    ports.undelivered(handle).map((where) => ({ what: 'message from a worker', where })),
  ),
);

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
  return { entry, argv: argv.map(String), execArgv, environment, environmentData, name: name.trim(), workerData };
}

/** @type {import('./stdio.js').Name[]} */
const STREAMS = ['stdin', 'stdout', 'stderr'];

class Worker extends EventEmitter {
  #handle;
  #id;
  #name;
  #resource;
  #stdio;
  /** @type {Record<string, unknown>} */
  #standIns = {};
  #isTerminating = false;

  /**
   * @param {unknown} script
   * @param {any} [options]
   */
  constructor(script, options = {}) {
    super();
    const start = instructionsFor(script, options);
    const [near, far] = ports.createChannel();
    const transferList = [...(options.transferList ?? [])];
    const names = STREAMS.filter((name) => options[name]);
    if (names.length > 0) {
      this.#stdio = require('./stdio.js').openStreams(names);
      Object.assign(start, { stdio: { port: this.#stdio.farPort, names } });
      transferList.push(this.#stdio.farPort);
    }
    sendWithTransfer(near, start, transferList);
    this.#handle = near;
    this.#name = start.name;
    this.#id = native.spawn(
      far,
      start.environment === undefined,
      carry(() => this.#deliverOne()),
      carry((event, detail) => this.#report(event, detail)),
    );
    this.#resource = resource('Worker');
    running.add(near);
    const receive = carry((/** @type {unknown} */ value) => this.emit('message', value));
    ports.listen(near, 'drain', receive);
    const process = require('../../process/js/process.js');
    nextTick(() => process.emit('worker', this));
  }

  /** -1 once the worker has stopped. */
  get threadId() {
    return this.#id;
  }

  get threadName() {
    return this.#id < 0 ? null : this.#name;
  }

  get stdin() {
    return this.#stdio?.streams.stdin ?? null;
  }

  get stdout() {
    return this.#output('stdout');
  }

  get stderr() {
    return this.#output('stderr');
  }

  /**
   * Without the option the worker prints for itself, and the stream fails if it is read.
   * @param {'stdout' | 'stderr'} name
   */
  #output(name) {
    const read = () => {
      throw errors().unsupported(`Reading worker.${name} without the option '${name}: true'`);
    };
    return (
      this.#stdio?.streams[name] ??
      (this.#standIns[name] ??= new (require('../../js/lib/stream/readable.js').Readable)({ read }))
    );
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

  #deliverOne() {
    const message = ports.takeMessage(this.#handle);
    if (message) this.emit('message', message[0]);
    return message !== undefined;
  }

  /** @type {import('native:worker').Report} */
  #report(event, detail) {
    if (event === 'online') return !this.#isTerminating && Boolean(this.emit('online'));
    if (event === 'threw') {
      const [error, fields] = deserialize(detail);
      this.emit('error', fields ? Object.assign(error, fields) : error);
    } else {
      this.#finish(detail);
    }
  }

  /** @param {number} code */
  #finish(code) {
    running.delete(this.#handle);
    ports.close(this.#handle);
    this.#stdio?.finish();
    this.#resource.close();
    this.#id = -1;
    this.emit('exit', code);
  }
}

errors().refuse(Worker.prototype, 'Worker', ['cpuUsage', 'getHeapSnapshot', 'getHeapStatistics']);

module.exports = { Worker };
