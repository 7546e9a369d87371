'use strict';

const { origin, originOf, queueTask } = require('native:page');
const { unpack } = require('native:ports');
const { packMessage } = require('../../web/js/transfer.js');
const { domError, isObject, requireArguments, toSequence } = require('../../web/js/webidl.js');
const { annotate, fireMessage } = require('./messages.js');

const ACTION = "execute 'postMessage' on 'Window'";

/** @param {string} target */
function isAddressed(target) {
  if (target === '*' || target === '/') return true;
  const wanted = originOf(target);
  if (wanted !== undefined) return wanted === origin;
  throw domError('SyntaxError', `Failed to ${ACTION}: Invalid target origin '${target}'.`);
}

/**
 * @param {unknown} message
 * @param {any} [originOrOptions]
 * @param {unknown} [transfer]
 */
function postMessage(message, originOrOptions = undefined, transfer = undefined) {
  requireArguments(arguments.length, 1, ACTION);
  const hasOptions = arguments.length < 3 && isObject(originOrOptions ?? {});
  const options = hasOptions ? (originOrOptions ?? {}) : { targetOrigin: `${originOrOptions}`, transfer };
  const { targetOrigin = '/', transfer: list = [] } = options;
  const packed = packMessage(annotate(message, options), toSequence(list));
  if (!isAddressed(`${targetOrigin}`)) return;
  queueTask(() => {
    const [data, ports] = unpack(packed);
    fireMessage(globalThis, data, ports, origin, globalThis);
  }, 'message');
}

module.exports = { postMessage };
