'use strict';

// Web Locks, for the windows of one origin: https://w3c.github.io/web-locks/.
//
// Chromium keeps the queues in its browser process. Here they are on the page's loop, but each request, release and query
// takes effect only after a round trip to the browser peer, and so takes the same time.

const { acrossRealms, invoke, then } = require('native:engine');
const { askBrowser, origin, partition, queueTask } = require('native:page');
const { Fifo } = require('../../web/js/fifo.js');
const {
  INTERNAL,
  defineInterface,
  domError,
  requireArguments,
  requireCallback,
  requireInternal,
  toDictionary,
  toEnum,
} = require('../../web/js/webidl.js');

/**
 * A request, from when it waits until it lets go.
 * @typedef {object} Claim
 * @property {string} name
 * @property {'exclusive' | 'shared'} mode
 * @property {string} clientId
 * @property {() => void} granted
 * @property {() => void} stolen
 */

/** @typedef {{ held: Set<Claim>, waiting: Set<Claim> }} Queue */

const ACTION = "execute 'request' on 'LockManager'";

/** The queues of every origin, by partition and name, and how many windows have used them. */
const shared = acrossRealms('locks', { queues: /** @type {Map<string, Queue>} */ (new Map()), clients: 0 });
const clientId = `00000000-0000-4000-8000-${String(++shared.clients).padStart(12, '0')}`;

/** @type {Set<Claim>} This window's. */
const claims = new Set();
let hasLeft = false;

const keyOf = (/** @type {string} */ name) => `${partition}\n${name}`;

/** They take effect in order, whichever answer comes first. */
const underWay = new Fifo();

/** @param {() => void} step */
function inBrowser(step) {
  underWay.push(step);
  askBrowser('lock', () => underWay.shift()());
}

/** @type {(claim: Claim, queue: Queue) => boolean} */
function fitsBeside(claim, { held }) {
  const [holder] = held;
  return holder === undefined || (holder.mode === 'shared' && claim.mode === 'shared');
}

/** @type {(name: string, queue: Queue) => void} */
function grantInOrder(name, queue) {
  for (const claim of queue.waiting) {
    if (!fitsBeside(claim, queue)) break;
    queue.waiting.delete(claim);
    queue.held.add(claim);
    claim.granted();
  }
  if (queue.held.size === 0) shared.queues.delete(keyOf(name));
}

/**
 * Returns false if the claim would have to wait, and may not.
 * @type {(claim: Claim, steals: boolean, mayWait: boolean) => boolean}
 */
function enqueue(claim, steals, mayWait) {
  const queue = shared.queues.get(keyOf(claim.name)) ?? { held: new Set(), waiting: new Set() };
  if (!mayWait && (queue.waiting.size > 0 || !fitsBeside(claim, queue))) return false;
  shared.queues.set(keyOf(claim.name), queue);
  claims.add(claim);
  if (steals) {
    for (const holder of queue.held) holder.stolen();
    queue.held = new Set([claim]);
    claim.granted();
  } else {
    queue.waiting.add(claim);
    grantInOrder(claim.name, queue);
  }
  return true;
}

/** @param {Claim} claim */
function withdraw(claim) {
  const queue = shared.queues.get(keyOf(claim.name));
  claims.delete(claim);
  if (queue?.held.delete(claim) || queue?.waiting.delete(claim)) grantInOrder(claim.name, queue);
}

/** Call when the window has ended. */
function releaseAll() {
  hasLeft = true;
  for (const claim of claims) withdraw(claim);
}

class Lock {
  #claim;

  /**
   * @param {symbol} [key]
   * @param {any} [claim]
   */
  constructor(key = undefined, claim = undefined) {
    requireInternal(key);
    this.#claim = claim;
  }

  get name() {
    return this.#claim.name;
  }

  get mode() {
    return this.#claim.mode;
  }
}

function checkWindow() {
  if (hasLeft) throw domError('InvalidStateError', 'The document is not active.');
  if (origin === 'null') throw domError('SecurityError', 'Access to the Locks API is denied in this context.');
}

/** @param {any[]} args */
function readRequest(args) {
  requireArguments(args.length, 2, ACTION);
  const [name, given] = [`${args[0]}`, toDictionary(args.length > 2 ? args[1] : undefined, 'LockOptions')];
  const [ifAvailable, mode] = [
    !!given.ifAvailable,
    toEnum(given.mode ?? 'exclusive', ['exclusive', 'shared'], 'LockMode'),
  ];
  const signal = given.signal === undefined ? undefined : require('../../web/js/abort.js').toSignal(given.signal);
  const [steal, callback] = [!!given.steal, args[args.length > 2 ? 2 : 1]];
  requireCallback(callback, ACTION);
  checkWindow();
  if (name.startsWith('-')) throw domError('NotSupportedError', "Names cannot start with '-'.");
  if ((steal && (ifAvailable || mode === 'shared')) || (signal && (steal || ifAvailable))) {
    throw domError('NotSupportedError', `Failed to ${ACTION}: These options cannot be used together.`);
  }
  if (signal?.aborted) throw signal.reason;
  return { name, mode, ifAvailable, steal, signal, callback };
}

/**
 * The callback's result as a promise. The microtasks that it queues run before anything waits for that.
 * @type {(callback: Function, lock: Lock | null) => Promise<unknown>}
 */
const outcomeOf = (callback, lock) =>
  invoke(() => {
    try {
      return Promise.resolve(callback(lock));
    } catch (error) {
      return Promise.reject(error);
    }
  }) ?? Promise.resolve();

/** @type {(args: any[], resolve: (value: unknown) => void, reject: (reason: unknown) => void) => void} */
function request(args, resolve, reject) {
  const { name, mode, ifAvailable, steal, signal, callback } = readRequest(args);
  const release = () => inBrowser(() => withdraw(claim));
  const forgetSignal =
    signal && require('../../web/js/abort.js').whenAborted(signal, () => (release(), reject(signal.reason)));
  function hold() {
    if (signal?.aborted) return;
    forgetSignal?.();
    const outcome = outcomeOf(callback, new Lock(INTERNAL, claim));
    then(
      outcome,
      (value) => (release(), resolve(value)),
      (reason) => (release(), reject(reason)),
    );
  }
  const lose = () => reject(domError('AbortError', "Lock broken by another request with the 'steal' option."));
  /** @type {Claim} */
  const claim = { name, mode, clientId, granted: () => queueTask(hold), stolen: () => queueTask(lose) };
  inBrowser(() => enqueue(claim, steal, !ifAvailable) || queueTask(() => resolve(outcomeOf(callback, null))));
}

function snapshot() {
  const own = [...shared.queues].filter(([key]) => key.startsWith(keyOf(''))).map(([, queue]) => queue);
  /** @type {(part: keyof Queue) => object[]} */
  const list = (part) =>
    own.flatMap((queue) => [...queue[part]].map(({ clientId, mode, name }) => ({ clientId, mode, name })));
  return { held: list('held'), pending: list('waiting') };
}

class LockManager {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    requireInternal(key);
  }

  /**
   * @param {string} _name
   * @param {unknown} _optionsOrCallback
   */
  request(_name, _optionsOrCallback) {
    return new Promise((resolve, reject) => request([...arguments], resolve, reject));
  }

  query() {
    return new Promise((resolve) => {
      checkWindow();
      inBrowser(() => {
        const state = snapshot();
        queueTask(() => resolve(state));
      });
    });
  }
}

defineInterface(Lock);
defineInterface(LockManager);

module.exports = { Lock, LockManager, locks: new LockManager(INTERNAL), releaseAll };
