'use strict';

// The shared workers that are running, and their clients. All windows of a storage partition are on one loop.
//
// What a window has under way ends with it. So the oldest client *keeps* the worker: its window loads the script and
// watches for the thread's end. When that window ends, the next takes over, and with the last one the worker ends.

const { acrossRealms } = require('native:engine');
const { partition } = require('native:page');
const { listen, post } = require('native:ports');

/** @import { PortHandle } from 'native:ports' */
/** @import { WorkerIdentity } from 'native:worker' */

/**
 * @typedef {object} Client
 * @property {(worker: Running) => void} keep Its window's copy of that function, which also tells the windows apart.
 * @property {() => boolean} refuse Tells it that the worker cannot be loaded. Returns whether nothing cancelled that.
 */

/**
 * @typedef {object} Running
 * @property {string} key
 * @property {string} credentials
 * @property {import('./worker_thread.js').Thread} thread
 * @property {Client[]} clients The oldest first.
 */

/** @type {Map<string, Running>} */
const running = acrossRealms('shared workers', new Map());

const threads = () => require('./worker_thread.js');

/** @param {Running} worker */
function keep(worker) {
  const forget = () => void (running.get(worker.key) === worker && running.delete(worker.key));
  if (worker.thread.innerPort !== undefined) {
    threads().startThread(worker.thread, (details) => {
      // What its script throws reaches only the console.
      if (details !== undefined) return true;
      forget();
      return worker.clients.map(({ refuse }) => refuse()).includes(true);
    });
  }
  listen(worker.thread.port, 'each', () => {}, forget);
}

/**
 * Hands `port` to the worker, which is started if need be. Returns false if it is running with other options.
 * @type {(identity: WorkerIdentity & { credentials: string }, port: PortHandle, refuse: () => boolean) => boolean}
 */
function connect(identity, port, refuse) {
  const { url, name, isModule, credentials } = identity;
  const key = JSON.stringify([partition, url, name]);
  const worker = running.get(key) ?? { key, credentials, thread: threads().reserveThread(identity), clients: [] };
  if (worker.thread.identity.isModule !== isModule || worker.credentials !== credentials) return false;
  running.set(key, worker);
  if (worker.clients.push({ keep, refuse }) === 1) keep(worker);
  post(worker.thread.port, null, [], [port]);
  return true;
}

/** Call when this window has ended. */
function disconnectWindow() {
  for (const worker of running.values()) {
    const [keeper] = worker.clients;
    worker.clients = worker.clients.filter((client) => client.keep !== keep);
    if (worker.clients.length === 0) {
      running.delete(worker.key);
      threads().stopThread(worker.thread);
    } else if (keeper.keep === keep) {
      worker.clients[0].keep(worker);
    }
  }
}

module.exports = { connect, disconnectWindow };
