'use strict';
// Node's `worker_threads`.

const { threadId } = require('native:process');
const { untransferable } = require('../../../web/js/untransferable.js');
const { defineLazily } = require('../../js/lib/lazy.js');
const { MessageChannel, MessagePort, receiveMessageOnPort } = require('./message-port.js');
const { refused } = require('../../js/lib/refused.js');
const { thread } = require('./thread.js');

/** @type {(key: unknown, value: unknown) => void} */
function setEnvironmentData(key, value) {
  if (value === undefined) thread.environmentData.delete(key);
  else thread.environmentData.set(key, value);
}

module.exports = {
  isMainThread: threadId === 0,
  isInternalThread: false,
  threadId,
  threadName: thread.name,
  parentPort: thread.parentPort,
  workerData: thread.workerData,
  MessageChannel,
  MessagePort,
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  receiveMessageOnPort,
  resourceLimits: {},
  getEnvironmentData: (/** @type {unknown} */ key) => thread.environmentData.get(key),
  setEnvironmentData,
  markAsUncloneable: refused('worker_threads.markAsUncloneable'),
  markAsUntransferable: (/** @type {any} */ value) => void (Object(value) === value && untransferable.add(value)),
  isMarkedAsUntransferable: (/** @type {any} */ value) => untransferable.has(value),
  moveMessagePortToContext: refused('worker_threads.moveMessagePortToContext'),
  postMessageToThread: refused('worker_threads.postMessageToThread'),
};

defineLazily(module.exports, {
  BroadcastChannel: () => require('./broadcast-channel.js').BroadcastChannel,
  Worker: () => require('./worker.js').Worker,
});
