'use strict';

// Web Locks: https://w3c.github.io/web-locks/. As in Chromium, the queues are the browser's, so each request, release and
// query takes a round trip. The locks of a global that ends are released from Rust.

const { invoke, isCompared, then } = require('native:engine');
const { hasEnded, queryLocks, releaseLock, requestLock } = require('native:net');
const { origin, partition } = require('native:page');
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

/** @import { LockInfo } from 'native:net' */

const ACTION = "execute 'request' on 'LockManager'";

const storageKey = partition || origin;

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

function checkGlobal() {
  if (hasEnded()) throw domError('InvalidStateError', 'The document is not active.');
  if (origin === 'null') throw domError('SecurityError', 'Access to the Locks API is denied in this context.');
}

/** @param {any[]} args */
function readRequest(args) {
  requireArguments(args.length, 2, ACTION);
  const [name, given] = [`${args[0]}`, toDictionary(args.length > 2 ? args[1] : undefined, 'LockOptions')];
  const [ifAvailable, mode] = [
    !!given.ifAvailable,
    toEnum(given.mode === undefined ? 'exclusive' : given.mode, ['exclusive', 'shared'], 'LockMode'),
  ];
  const signal = given.signal === undefined ? undefined : require('../../web/js/abort.js').toSignal(given.signal);
  const [steal, callback] = [!!given.steal, args[args.length > 2 ? 2 : 1]];
  requireCallback(callback, ACTION);
  checkGlobal();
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
  const fields = { partition: storageKey, name, isShared: mode === 'shared', ifAvailable, steal };
  const id = requestLock(fields, (news) => {
    if (news === 'granted') hold();
    else if (news === 'unavailable') resolve(outcomeOf(callback, null));
    else reject(domError('AbortError', "Lock broken by another request with the 'steal' option."));
  });
  const forgetSignal =
    signal && require('../../web/js/abort.js').whenAborted(signal, () => (releaseLock(id), reject(signal.reason)));
  function hold() {
    forgetSignal?.();
    if (isCompared) require('./storage_lag.js').catchUp();
    then(
      outcomeOf(callback, new Lock(INTERNAL, { name, mode })),
      (value) => (releaseLock(id), resolve(value)),
      (reason) => (releaseLock(id), reject(reason)),
    );
  }
}

/** @param {LockInfo} info */
function describe({ client, isShared, name }) {
  const clientId = `00000000-0000-4000-8000-${client.toString(16).padStart(12, '0')}`;
  return { clientId, mode: isShared ? 'shared' : 'exclusive', name };
}

/** @param {LockInfo[]} all */
function snapshotOf(all) {
  return { held: all.filter((it) => it.isHeld).map(describe), pending: all.filter((it) => !it.isHeld).map(describe) };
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
      checkGlobal();
      queryLocks(storageKey, (all) => resolve(snapshotOf(all)));
    });
  }
}

defineInterface(Lock);
defineInterface(LockManager);

module.exports = { Lock, LockManager, locks: new LockManager(INTERNAL) };
