'use strict';
// Node's `Worker`, as its parent sees it.

const { carry } = require('native:async_context');
const { deserialize } = require('native:clone');
const { resource } = require('native:node');
const ports = require('native:ports');
const native = require('native:worker');
const EventEmitter = require('../lib/events.js');
const { sendWithTransfer } = require('./message-port.js');
const { addSource } = require('./unfinished.js');
const { thread } = require('./worker-thread.js');

const errors = () => require('../lib/errors.js');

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
 * @returns {import('./worker-thread.js').Entry}
 */
function entryOf(script, isCode) {
  const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, coded } = errors();
  if (isCode) {
    if (typeof script === 'string') return { code: script };
    throw ERR_INVALID_ARG_VALUE('options.eval', isCode, "must be false when 'filename' is not a string");
  }
  if (typeof script === 'string') {
    if (/^\.{0,2}\//.test(script)) return { path: require('../lib/path.js').resolve(script) };
    const rule = "must be an absolute path or a relative path starting with './' or '../'";
    throw coded(TypeError, 'ERR_WORKER_PATH', `The worker script or module filename ${rule}. Received "${script}"`);
  }
  const { URL, fileURLToPath } = require('../lib/url.js');
  if (!(script instanceof URL)) throw ERR_INVALID_ARG_TYPE('filename', ['string', 'URL'], script);
  return String(script).startsWith('data:')
    ? { code: `import ${JSON.stringify(script)}` }
    : { path: fileURLToPath(script) };
}

/** @param {unknown} given */
function environmentFor(given) {
  if (typeof given === 'symbol') throw errors().unsupported('worker_threads.SHARE_ENV');
  const variables = given ?? require('./process.js').env;
  require('../lib/validators.js').validateObject(variables, 'options.env');
  return Object.entries(variables).map(([name, value]) => [name, `${value}`]);
}

class Worker extends EventEmitter {
  #handle;
  #id;
  #resource;

  /**
   * @param {unknown} script
   * @param {any} [options]
   */
  constructor(script, options = {}) {
    super();
    const refused = ['stdin', 'stdout', 'stderr', 'resourceLimits'].find((name) => options[name]);
    if (refused) throw errors().unsupported(`The Worker option '${refused}'`);
    const [near, far] = ports.createChannel();
    const start = {
      entry: entryOf(script, Boolean(options.eval)),
      argv: Array.from(options.argv ?? [], String),
      environment: environmentFor(options.env),
      environmentData: thread.environmentData,
      name: options.name ?? '',
      workerData: options.workerData,
    };
    sendWithTransfer(near, start, options.transferList);
    this.#handle = near;
    this.#id = native.spawn(
      far,
      carry(() => this.#deliverOne()),
      carry((event, detail) => this.#report(event, detail)),
    );
    this.#resource = resource('Worker');
    running.add(near);
    ports.listen(
      near,
      'drain',
      carry((value) => this.emit('message', value)),
    );
  }

  /** -1 once the worker has stopped. */
  get threadId() {
    return this.#id;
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
    if (event === 'online') {
      this.emit('online');
    } else if (event === 'threw') {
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
    this.#resource.close();
    this.#id = -1;
    this.emit('exit', code);
  }
}

module.exports = { Worker };
