'use strict';

// The steps of a frame: https://html.spec.whatwg.org/#update-the-rendering

const {
  announceFrameCallback,
  cancelFrameCallback,
  requestFrame,
  runFrameCallback,
  taskNumber,
} = require('native:page');
const { requireArguments, requireCallback } = require('../../web/js/webidl.js');

/** @type {(receiver: unknown, name: string, args: ArrayLike<unknown>) => any} */
const callInWindow = (receiver, name, args) =>
  require('./borrowing.js').callInWindow(receiver, 'page/js/frames.js', name, args);

const { apply } = Reflect;
const { toString } = Function.prototype;

/**
 * What a document does in a frame.
 * @typedef {object} RenderingSteps
 * @property {(time: number) => void} beforeCallbacks Scroll events and animations.
 * @property {(time: number) => void} afterCallbacks Style, layout and paint.
 */

/** @type {Map<number, { callback: Function, slip: object | undefined }>} */
const callbacks = new Map();
let lastId = 0;

/** @type {RenderingSteps | undefined} */
let rendering;

const latest = { task: -1, time: 0 };

/** The frame's time, if a frame is what is running. */
const frameTime = () => (latest.task === taskNumber() ? latest.time : undefined);

/** @param {RenderingSteps} steps */
function setRenderingSteps(steps) {
  rendering = steps;
}

/**
 * @this {unknown}
 * @param {Function} callback
 */
function requestAnimationFrame(callback) {
  if ((this ?? globalThis) !== globalThis) return callInWindow(this, 'requestAnimationFrame', arguments);
  requireCallback(callback, "execute 'requestAnimationFrame' on 'Window'");
  callbacks.set(++lastId, { callback, slip: announceFrameCallback() });
  requestFrame();
  return lastId;
}

/**
 * @this {unknown}
 * @param {number} id
 */
function cancelAnimationFrame(id) {
  if ((this ?? globalThis) !== globalThis) return callInWindow(this, 'cancelAnimationFrame', arguments);
  requireArguments(arguments.length, 1, "execute 'cancelAnimationFrame' on 'Window'");
  id |= 0;
  cancelFrameCallback(callbacks.get(id)?.slip);
  callbacks.delete(id);
}

/**
 * A search need not try other times on a callback that cannot see them.
 * @param {Function} callback
 */
function mayTakeArgument(callback) {
  const source = apply(toString, callback, []);
  return !/^[^(=]*\(\s*\)/.test(source) || /arguments|eval|\[native code]/.test(source);
}

/**
 * Whether it settles a promise, as in `await new Promise(requestAnimationFrame)`. Other native functions have a name.
 * @param {Function} callback
 */
function isResolver(callback) {
  return /^function \(\) \{\s*\[native code]/.test(apply(toString, callback, []));
}

/** @param {number} time */
function beginFrame(time) {
  latest.task = taskNumber();
  latest.time = time;
  rendering?.beforeCallbacks(time);
}

/** @param {number} time */
function runCallbacks(time) {
  const last = lastId;
  for (const [id, { callback, slip }] of callbacks) {
    if (id > last) break;
    callbacks.delete(id);
    runFrameCallback(slip, callback, time);
  }
}

/** @param {number} time */
const endFrame = (time) => rendering?.afterCallbacks(time);

/**
 * A whole frame, for a worker or a page with one document.
 * @param {number} time
 */
function runFrame(time) {
  beginFrame(time);
  runCallbacks(time);
  endFrame(time);
}

const hasCallbacks = () => callbacks.size > 0;

function cancelAll() {
  for (const id of callbacks.keys()) cancelAnimationFrame(id);
}

module.exports = {
  beginFrame,
  cancelAll,
  endFrame,
  hasCallbacks,
  runCallbacks,
  cancelAnimationFrame,
  frameTime,
  isResolver,
  mayTakeArgument,
  requestAnimationFrame,
  runFrame,
  setRenderingSteps,
};
