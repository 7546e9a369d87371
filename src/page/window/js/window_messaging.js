'use strict';

// `window.postMessage`: https://html.spec.whatwg.org/#posting-messages.

const { origin, originOf, queueTask } = require('native:page');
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
 * @property {{ origin: FrameWindow['origin'], frame?: FrameWindow['frame'] } | undefined} sender Absent on a page that has no frames.
 */

const ACTION = "execute 'postMessage' on 'Window'";

/** @param {string} target */
function toWantedOrigin(target) {
  const wanted = target === '*' || target === '/' ? target : originOf(target);
  if (wanted !== undefined) return wanted;
  throw domError('SyntaxError', `Failed to ${ACTION}: Invalid target origin '${target}'.`);
}

/** @type {(args: ArrayLike<any>, sender: FrameWindow | undefined) => Message} */
function toMessage(args, sender) {
  requireArguments(args.length, 1, ACTION);
  const hasOptions = args.length < 3 && isObject(args[1] ?? {});
  const options = hasOptions ? (args[1] ?? {}) : { targetOrigin: `${args[1]}`, transfer: args[2] };
  const { targetOrigin = '/', transfer = [] } = options;
  const packed = packMessage(annotate(args[0], options), toSequence(transfer));
  return { packed, wanted: toWantedOrigin(`${targetOrigin}`), sender };
}

/** @param {Message} message */
function isForThisWindow({ wanted, sender }) {
  if (wanted === '/') return sender === undefined || sender.origin === page.frameWindow.origin;
  return wanted === '*' || (wanted === origin && origin !== 'null');
}

/** @param {Message} message */
function deliver({ packed, sender }) {
  const [data, ports] = unpack(packed);
  if (sender === undefined) fireMessage(globalThis, data, ports, origin, globalThis);
  else fireMessage(globalThis, data, ports, sender.origin.text, page.frameWindow.viewOf(sender.frame));
}

/** @param {Message} message */
function receive(message) {
  if (isForThisWindow(message)) queueTask(() => deliver(message), 'message');
}

/**
 * For one from another renderer, whose arrival is already a task.
 * @param {Message} message
 */
function receiveNow(message) {
  if (isForThisWindow(message)) deliver(message);
}

/**
 * Takes the arguments of a `postMessage`, on a page that has frames.
 * @type {(target: FrameWindow, args: ArrayLike<any>) => void}
 */
function post(target, args) {
  target.receiveMessage(toMessage(args, require('native:iframes').callingWindow()));
}

/**
 * @this {unknown}
 * @param {unknown} _message
 */
function postMessage(_message) {
  const own = page.frameWindow;
  const other = own?.frame.frameOf(this);
  if (other === undefined && this !== undefined) requireGlobal(this);
  if (own !== undefined) return post(other?.window ?? own, arguments);
  // This does not call `receive`: each builtin on the stack makes it slower to find the script's line.
  const message = toMessage(arguments, undefined);
  if (isForThisWindow(message)) queueTask(() => deliver(message), 'message');
}

module.exports = { post, postMessage, receive, receiveNow };
