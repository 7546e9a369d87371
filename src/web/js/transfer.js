'use strict';

// What structured cloning knows about the hosts' own objects, and transfer lists. The engine copies the rest.

const { acrossRealms } = require('native:engine');
const { classOf } = require('native:inspect');
const { pack, post, statusOf, unpack } = require('native:ports');
const { untransferable } = require('./untransferable.js');
const {
  cloneAs,
  domError,
  interfaceNameOf,
  isObject,
  requireArguments,
  toDictionary,
  toSequence,
} = require('./webidl.js');

/** @import { Packed, PortHandle } from 'native:ports' */

/** @type {WeakMap<object, PortHandle>} */
const handles = acrossRealms('port handles', new WeakMap());

/** @type {(handle: PortHandle) => object} */
let wrapPort;

/**
 * The ports of the message that is being written or read.
 * @type {readonly object[]}
 */
let transferredPorts = [];

/** @param {string} message */
function cloneError(message) {
  return domError('DataCloneError', message);
}

/**
 * Names the host's way to put a `MessagePort` on a port that has arrived.
 * @param {(handle: PortHandle) => object} factory
 */
function setPortFactory(factory) {
  wrapPort = factory;
}

/**
 * Makes `port` transferable.
 * @param {object} port
 * @param {PortHandle} handle
 */
function registerPort(port, handle) {
  handles.set(port, handle);
}

/** @param {any} value */
function isPort(value) {
  return handles.has(value);
}

/** Called by the natives while they write and read a message. */
const hooks = {
  error: cloneError,

  /** @param {any} object */
  replace(object) {
    if (classOf(object) === 'Proxy') return require('host:clone').standInForProxy?.(object);
    if (handles.has(object)) {
      const index = transferredPorts.indexOf(object);
      if (index >= 0) return index;
      throw require('host:errors').untransferredPort();
    }
    if (object === globalThis) throw cloneError('The global object could not be cloned.');
    if (cloneAs in object) return object[cloneAs]();
    const name = interfaceNameOf(object);
    if (name !== undefined) throw cloneError(`${name} object could not be cloned.`);
    return undefined;
  },

  /** @param {number | [module: string, state: unknown]} standIn */
  revive(standIn) {
    return typeof standIn === 'number' ? transferredPorts[standIn] : require(standIn[0]).revive(standIn[1]);
  },

  /** @param {PortHandle[]} arrived */
  adopt(arrived) {
    return (transferredPorts = arrived.map((handle) => wrapPort(handle)));
  },

  finish() {
    transferredPorts = [];
  },
};

/**
 * Checks a transfer list, then has `write` serialize the message and detach what is listed.
 * @template T
 * @param {unknown[]} list
 * @param {PortHandle | undefined} sender
 * @param {(buffers: ArrayBuffer[], ports: PortHandle[]) => T} write
 */
function transferring(list, sender, write) {
  if (!list.every(isObject)) throw new TypeError("Failed to convert value to 'object'.");
  if (new Set(list).size < list.length) throw cloneError('The transfer list holds a duplicate.');
  const buffers = /** @type {ArrayBuffer[]} */ (list.filter((item) => classOf(item) === 'ArrayBuffer'));
  const ports = list.filter(isPort);
  const portHandles = ports.flatMap((port) => handles.get(port) ?? []);
  if (buffers.length + ports.length < list.length || list.some((item) => untransferable.has(item)))
    throw cloneError('A listed value is not of a transferable type.');
  if (buffers.some((buffer) => buffer.detached)) throw cloneError('An ArrayBuffer is already detached.');
  if (portHandles.some((handle) => handle === sender)) throw cloneError('The transfer list holds the source port.');
  if (portHandles.some((handle) => statusOf(handle) === 'detached')) throw cloneError('A port is already detached.');
  const outer = transferredPorts;
  transferredPorts = ports;
  try {
    return write(buffers, portHandles);
  } finally {
    transferredPorts = outer;
  }
}

/**
 * Reads the last argument of a `postMessage`: a list, or options that hold one.
 * @param {unknown} listOrOptions
 */
function transferListOf(listOrOptions) {
  if (isObject(listOrOptions) && Symbol.iterator in listOrOptions) return toSequence(listOrOptions);
  const { transfer } = toDictionary(listOrOptions, 'StructuredSerializeOptions');
  return transfer === undefined ? [] : toSequence(transfer);
}

/**
 * @param {PortHandle} handle
 * @param {unknown} value
 * @param {unknown} listOrOptions
 */
function send(handle, value, listOrOptions) {
  if (listOrOptions === undefined) post(handle, value);
  else transferring(transferListOf(listOrOptions), handle, (buffers, ports) => post(handle, value, buffers, ports));
}

/**
 * @param {unknown} value
 * @param {unknown[]} list
 * @returns {Packed}
 */
function packMessage(value, list) {
  if (list.length === 0) return pack(value);
  return transferring(list, undefined, (buffers, ports) => pack(value, buffers, ports));
}

/**
 * @param {unknown} value
 * @param {unknown} [options]
 */
function structuredClone(value, options = undefined) {
  requireArguments(arguments.length, 1, "execute 'structuredClone'");
  const { transfer } = toDictionary(options, 'StructuredSerializeOptions');
  return unpack(packMessage(value, transfer === undefined ? [] : toSequence(transfer)))[0];
}

module.exports = { hooks, isPort, packMessage, registerPort, send, setPortFactory, structuredClone };
