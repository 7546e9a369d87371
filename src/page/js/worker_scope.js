'use strict';

// A worker, from the inside.

const { compileFunction, evaluate, invoke } = require('native:engine');
const { resolve } = require('native:net');
const { globalInterface, quit, url } = require('native:page');
const { listen } = require('native:ports');
const { failToLoad } = require('native:worker');
const { INTERNAL, defineInterface, domError, requireArguments, requireInternal } = require('../../web/js/webidl.js');
const { forwardMessages, sendMessage } = require('./messages.js');

/** @import { PortHandle } from 'native:ports' */

const isShared = globalInterface === 'SharedWorkerGlobalScope';

/** @type {PortHandle} */
let owner;
let isModule = false;

/**
 * Each message to a shared worker brings the port of a new client.
 * @type {import('native:ports').Receiver}
 */
function connect(data, ports) {
  const event = require('../../web/js/message_event.js').messageEvent(data, ports, '', ports?.[0]);
  require('../../web/js/event.js').stateOf(event).type = 'connect';
  require('../../web/js/dispatch.js').fire(globalThis, event);
}

/**
 * A shared worker's clients hear nothing of its errors, so a script that does not parse counts as not loaded.
 * @type {(file: string, text: string) => void}
 */
function runShared(file, text) {
  try {
    compileFunction(file, text, []);
  } catch (error) {
    return failToLoad(error);
  }
  evaluate(file, text);
}

/**
 * Runs the worker's script. Messages wait until it has run.
 * @param {string} text
 * @param {string} file
 * @param {boolean} asModule
 * @param {PortHandle} port
 */
function start(text, file, asModule, port) {
  owner = port;
  isModule = asModule;
  const open = () => (isShared ? listen(port, 'each', connect) : forwardMessages(port, 'each', globalThis));
  if (isModule) {
    require('./worker_module.js').runModule(text, file, open);
  } else {
    invoke(isShared ? runShared : evaluate, undefined, file, text);
    open();
  }
}

/**
 * @param {unknown} message
 * @param {unknown} [transfer]
 */
function postMessage(message, transfer = undefined) {
  if (message === undefined) requireArguments(arguments.length, 1, "execute 'postMessage'");
  sendMessage(owner, message, transfer);
}

function close() {
  quit();
}

/**
 * @param {string} reason
 * @param {string} name
 */
function importError(reason, name) {
  return domError(name, `Failed to execute 'importScripts' on 'WorkerGlobalScope': ${reason}`);
}

/** @param {unknown[]} scripts */
function importScripts(...scripts) {
  if (isModule) throw new TypeError("Module scripts don't support importScripts().");
  const urls = scripts.map((script) => {
    const absolute = resolve(`${script}`);
    if (absolute === undefined) throw importError(`The URL '${script}' is invalid.`, 'SyntaxError');
    return absolute;
  });
  for (const absolute of urls) {
    const { name, ok, text } = require('../net/js/load.js').loadResourceNow(absolute);
    if (!ok) throw importError(`The script at '${absolute}' failed to load.`, 'NetworkError');
    require('../net/js/resources.js').rememberUrl(name, absolute);
    evaluate(name, text);
  }
}

class WorkerLocation {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  toString() {
    return url;
  }
}

for (const part of ['href', 'origin', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
  const get = () => Reflect.get(new (require('../../web/js/url.js').URL)(url), part);
  Object.defineProperty(WorkerLocation.prototype, part, { get, configurable: true });
}
defineInterface(WorkerLocation);

module.exports = { WorkerLocation, close, importScripts, location: new WorkerLocation(INTERNAL), postMessage, start };
