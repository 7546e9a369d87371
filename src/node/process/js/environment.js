'use strict';
// `process.env`. A thread has its own variables until it shares them with a worker, when they move to Rust.

const native = require('native:process');
const { launch } = require('../../js/main.js');

/** @typedef {Record<string | symbol, string>} Variables */

/** @type {Variables} */
const variables = Object.fromEntries(launch.environment ?? native.environment());

/** @type {ProxyHandler<Variables>} */
const traps = {
  set: (_, name, value) => store(`${/** @type {string} */ (name)}`, `${value}`),

  defineProperty(_, name, { value, get, set, configurable, enumerable, writable }) {
    if (configurable && enumerable && writable) return store(`${/** @type {string} */ (name)}`, `${value}`);
    const rule =
      get || set
        ? 'does not accept an accessor(getter/setter) descriptor'
        : 'only accepts a configurable, writable, and enumerable data descriptor';
    throw require('../../js/lib/errors.js').coded(
      TypeError,
      'ERR_INVALID_OBJECT_DEFINE_PROPERTY',
      `'process.env' ${rule}`,
    );
  },
};

let isShared = false;

/** @param {string} zone */
function isPresentZone(zone) {
  if (zone === variables.TZ) return true;
  const isInUtc = [0, 6].every((month) => new Date(2020, month).getTimezoneOffset() === 0);
  return isInUtc && /^(Etc\/)?(UTC|GMT)$/i.test(zone);
}

/**
 * Node acts on a change to these variables.
 * @type {(name: string, value: string) => void}
 */
function heed(name, value) {
  if (name === 'UV_THREADPOOL_SIZE') native.setPoolSize(value);
  if (name === 'TZ' && !isPresentZone(value)) {
    throw require('../../js/lib/errors.js').unsupported('Changing the time zone through process.env.TZ');
  }
}

/** @type {(name: string, value: string) => boolean} */
function store(name, value) {
  if (native.threadId === 0) heed(name, value);
  if (isShared) native.setSharedVariable(name, value);
  return Reflect.set(variables, name, value);
}

/** Copies what other threads have done. */
function catchUp() {
  const shared = new Map(native.sharedVariables());
  for (const name of Object.keys(variables)) if (!shared.has(name)) delete variables[name];
  return Object.assign(variables, Object.fromEntries(shared));
}

function followSharedVariables() {
  isShared = true;
  traps.get = (_, name) => catchUp()[name];
  traps.has = (_, name) => name in catchUp();
  traps.ownKeys = () => Reflect.ownKeys(catchUp());
  traps.getOwnPropertyDescriptor = (_, name) => Reflect.getOwnPropertyDescriptor(catchUp(), name);
  traps.deleteProperty = (_, name) => (native.setSharedVariable(String(name), undefined), delete variables[name]);
}

/** Call before starting a worker that is to share the variables. */
function shareVariables() {
  if (isShared) return;
  for (const [name, value] of Object.entries(variables)) native.setSharedVariable(name, value);
  followSharedVariables();
}

const env = new Proxy(variables, traps);

/**
 * A clone of `process.env` is a plain object.
 * @param {object} proxy
 */
const standInFor = (proxy) => (proxy === env ? ['node/process/js/environment.js', { ...env }] : undefined);

/** @param {Variables} copy */
const revive = (copy) => copy;

module.exports = { env, followSharedVariables, revive, shareVariables, standInFor };
