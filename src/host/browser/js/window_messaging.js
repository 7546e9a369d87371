'use strict';

const { origin, originOf, queueTask } = require('native:page');
const { unpack } = require('native:ports');
const { fire } = require('../../common/js/dispatch.js');
const { messageEvent } = require('../../common/js/message_event.js');
const { packMessage } = require('../../common/js/transfer.js');
const { isObject, requireArguments, toSequence } = require('../../common/js/webidl.js');

const ACTION = "execute 'postMessage' on 'Window'";

/** @param {string} target */
function isAddressed(target) {
  if (target === '*' || target === '/') return true;
  const wanted = originOf(target);
  if (wanted !== undefined) return wanted === origin;
  const { DOMException } = require('../../common/js/dom_exception.js');
  throw new DOMException(`Failed to ${ACTION}: Invalid target origin '${target}'.`, 'SyntaxError');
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
  const packed = packMessage(message, options.transfer === undefined ? [] : toSequence(options.transfer));
  if (!isAddressed(`${options.targetOrigin ?? '/'}`)) return;
  queueTask(() => {
    const [data, ports] = unpack(packed);
    fire(globalThis, messageEvent(data, ports, origin, globalThis));
  }, 'message');
}

module.exports = { postMessage };
