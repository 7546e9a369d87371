// Rules for the parts of Node's libraries that call back on a tick, in a microtask or from a timer.

import { js } from '../program.mjs';
import { declareShared, share } from '../writer.mjs';
import { chain, handler, prompt } from './language.mjs';

/** @import { Family, Rule, Writer } from '../writer.mjs' */

export const PRELUDE = {
  ...declareShared('aborter', 'new AbortController()'),
  storage: 'const storage = new asyncHooks.AsyncLocalStorage();',
};

/** @type {Rule} */
const warn = (w, scope) =>
  js`process.once('warning', () => {\n${w.listener('warning', scope)}});\nprocess.emitWarning('careful');`;

/** @type {Rule} */
const print = (w, scope) =>
  js`process.stdout.write(${w.label('print')} + '\\n', () => {\n${w.body('printed', scope)}});`;

/** @type {Rule} */
const callbackify = (w, scope) =>
  js`util.callbackify(() => ${w.promise(share(scope, 2)).code})((error, value) => {
    ${w.body('called back', share(scope, 2), 'show(error || value)')}});`;

/** @type {Rule} */
const listenAndClose = (w, scope) =>
  js`net.createServer().listen(0, '127.0.0.1', function () {
    this.close(() => {\n${w.body('server closed', scope)}});\n${w.log('listening')}});`;

/** @type {Family} */
export const callbacks = { statements: [warn, print, callbackify, listenAndClose] };

/** @param {Writer} w */
const options = (w) => `{ signal: ${w.shared('aborter')}.signal }`;

/** @type {Rule} */
const iterateEvents = (w, scope) =>
  js`(async () => {\nfor await (const _ of EventEmitter.on(${w.shared('emitter')}, 'ping', ${options(w)})) {
    ${w.listener('event', scope)}${w.random.pick('', 'break;')}}\n${w.log('iterated')}})()${handler(w)};`;

/** @type {import('../writer.mjs').PromiseRule[]} */
const abortable = [
  prompt((w) => js`timersPromises.setImmediate(1, ${options(w)}).finally(() => {${w.spin(1)}})`),
  prompt((w) => js`ready(timersPromises.setTimeout(1, 2, ${options(w)}), 1).finally(() => {${w.spin(1)}})`),
  prompt((w) => js`EventEmitter.once(${w.shared('emitter')}, 'ping', ${options(w)})`),
];

/** @type {Family} */
export const aborts = {
  statements: [
    (w) => js`${w.shared('aborter')}.abort();`,
    (w) => js`${w.shared('emitter')}.emit('ping');`,
    (w, scope) => js`${w.shared('aborter')}.signal.addEventListener('abort', () => {\n${w.listener('abort', scope)}});`,
    (w, scope) => chain(w, scope, w.random.pick(...abortable)(w, scope), 1),
    iterateEvents,
  ],
  promises: abortable,
};

/** @type {Rule} */
const showStore = (w) => js`${w.log('store', 'storage.getStore()')}`;

/** @type {Family} */
export const contexts = {
  statements: [showStore, showStore, (w, scope) => js`storage.run(${w.label('store')}, () => {\n${w.block(scope)}});`],
};
