'use strict';

// The steps of a frame: https://html.spec.whatwg.org/#update-the-rendering

const { invoke } = require('native:engine');
const { requestFrame } = require('native:page');
const { requireArguments, requireCallback } = require('../../common/js/webidl.js');

/**
 * What a document does in a frame.
 * @typedef {object} RenderingSteps
 * @property {(time: number) => void} beforeCallbacks Scroll events and animations.
 * @property {(time: number) => void} afterCallbacks Style, layout and paint.
 */

/** @type {Map<number, Function>} */
const callbacks = new Map();
let lastId = 0;

/** @type {RenderingSteps | undefined} */
let rendering;

/** @param {RenderingSteps} steps */
function setRenderingSteps(steps) {
  rendering = steps;
}

/** @param {Function} callback */
function requestAnimationFrame(callback) {
  requireCallback(callback, "execute 'requestAnimationFrame' on 'Window'");
  callbacks.set(++lastId, callback);
  requestFrame();
  return lastId;
}

/** @param {number} id */
function cancelAnimationFrame(id) {
  requireArguments(arguments.length, 1, "execute 'cancelAnimationFrame' on 'Window'");
  callbacks.delete(id | 0);
}

/** @param {number} time */
function runFrame(time) {
  rendering?.beforeCallbacks(time);
  const last = lastId;
  for (const [id, callback] of callbacks) {
    if (id > last) break;
    callbacks.delete(id);
    invoke(callback, undefined, time);
  }
  rendering?.afterCallbacks(time);
}

module.exports = { cancelAnimationFrame, requestAnimationFrame, runFrame, setRenderingSteps };
