'use strict';

// `window.postMessage`: https://html.spec.whatwg.org/#posting-messages.

const { origin, originOf, partition, queueTask } = require('native:page');
const { unpack } = require('native:ports');
const { packMessage } = require('../../../web/js/transfer.js');
const { domError, isObject, requireArguments, requireGlobal, toSequence } = require('../../../web/js/webidl.js');
const { page } = require('../../dom/js/state.js');
const { annotate, fireMessage } = require('../../js/messages.js');

/** @import { FrameWindow } from 'native:iframes' */

/**
 * @typedef {object} Message
 * @property {import('native:ports').Packed} packed
 * @property {string} wanted The origin that it is for, `*` for any, or `/` for the sender's.
 * @property {FrameWindow | undefined} sender Absent on a page that has no frames.
 */

const ACTION = "execute 'postMessage' on 'Window'";

/** @param {string} target */
function toWantedOrigin(target) {
  const wanted = target === '*' || target === '/' ? target : originOf(target);
  if (wanted !== undefined) return wanted;
  throw domError('SyntaxError', `Failed to ${ACTION}: Invalid target origin '${target}'.`);
}

/**
 * Queues a message for this window.
 * @param {Message} message
 */
function receive({ packed, wanted, sender }) {
  const isSameOrigin = sender === undefined || sender.origin.partition === partition;
  if (wanted === '/' ? !isSameOrigin : wanted !== '*' && (wanted !== origin || origin === 'null')) return;
  queueTask(() => {
    const [data, ports] = unpack(packed);
    const source = sender === undefined ? globalThis : page.frameWindow.viewOf(sender.frame);
    fireMessage(globalThis, data, ports, sender?.origin.text ?? origin, source);
  }, 'message');
}

/**
 * Takes the arguments of a `postMessage`.
 * @type {(target: FrameWindow | undefined, args: ArrayLike<any>) => void}
 */
function post(target, args) {
  requireArguments(args.length, 1, ACTION);
  const hasOptions = args.length < 3 && isObject(args[1] ?? {});
  const options = hasOptions ? (args[1] ?? {}) : { targetOrigin: `${args[1]}`, transfer: args[2] };
  const { targetOrigin = '/', transfer = [] } = options;
  const packed = packMessage(annotate(args[0], options), toSequence(transfer));
  const wanted = toWantedOrigin(`${targetOrigin}`);
  if (target === undefined) receive({ packed, wanted, sender: undefined });
  else target.receiveMessage({ packed, wanted, sender: require('native:iframes').callingWindow() });
}

/**
 * @this {unknown}
 * @param {unknown} _message
 */
function postMessage(_message) {
  const other = page.frameWindow?.frame.frameOf(this);
  if (other === undefined) requireGlobal(this);
  post(other?.window ?? page.frameWindow, arguments);
}

module.exports = { post, postMessage, receive };
