// Rules for Node's phases and process events.

import { js, openAtOnce } from '../program.mjs';
import { declareShared, share } from '../writer.mjs';
import * as language from './language.mjs';
import * as libraries from './node-libraries.mjs';
import * as streams from './streams.mjs';
import * as timers from './timers.mjs';

/** @import { Grammar } from '../generate.mjs' */
/** @import { Block, Code } from '../program.mjs' */
/** @import { Family, Rule, Writer } from '../writer.mjs' */

const { prompt } = language;

/** Far more than the pool needs for one system call. */
const POOL_MS = 12;

/** @type {Grammar['prelude']} */
function prelude(_, extension) {
  /** @param {string} binding @param {string} name */
  const load = (binding, name) =>
    extension === 'mjs' ? `import ${binding} from '${name}';` : `const ${binding} = require('${name}');`;
  return {
    fs: load('fs', 'fs'),
    EventEmitter: load('EventEmitter', 'events'),
    timersPromises: load('timersPromises', 'timers/promises'),
    asyncHooks: load('asyncHooks', 'async_hooks'),
    net: load('net', 'net'),
    stream: load('stream', 'stream'),
    util: load('util', 'util'),
    ...language.PRELUDE,
    ...libraries.PRELUDE,
    ...streams.PRELUDE,
    ...timers.PRELUDE,
    spin: `function spin(ms) {
      const end = Date.now() + ms;
      while (Date.now() <= end);
    }`,
    ready: `function ready(promise, ms) {
      spin(ms);
      return promise;
    }`,
    ...declareShared('immediate'),
    ...declareShared('emitter', 'new EventEmitter()'),
    ...declareShared('listener'),
    ...declareShared('channel', 'new MessageChannel()'),
  };
}

/**
 * The start of each callback from the loop. Node re-arms libuv's timer for at least a millisecond, even when its own
 * is overdue, so whatever runs next has to outlast that.
 * @param {Writer} w
 */
const turn = (w) => w.spin(1);

/** @type {Rule} */
const tick = (w, scope) => js`process.nextTick(() => {\n${w.body('tick', scope)}});`;

/** @type {Family} */
const ticks = {
  statements: [tick],
  promises: [prompt(() => js`new Promise((resolve) => process.nextTick(resolve))`)],
};

/**
 * @param {Writer} w
 * @param {string} promise
 * @param {number} ms
 */
const whenReady = (w, promise, ms) => (w.steady ? js`ready(${promise}, ${ms})` : js`${promise}`);

/** @type {timers.DelayedRule} */
const timeout = (w, scope, delay) =>
  js`${timers.keep(w)}setTimeout(() => {\n${turn(w)}${w.body('timeout', scope)}}, ${delay});\n`;

/** @type {Rule} */
const overdue = (w, scope) => timers.overdue(w, scope, 1, timeout);

/** @type {Rule} */
function interval(w, scope) {
  const delay = w.random.pick(0, 1, 2);
  return timers.interval(w, scope, delay, () => Math.max(delay, 1));
}

/** @type {Family} */
const timeouts = {
  statements: [overdue, overdue, overdue, overdue, interval, timers.clear],
  promises: [prompt((w) => whenReady(w, `new Promise((resolve) => setTimeout(() => {${turn(w)} resolve();}))`, 1))],
};

/** @type {Rule} */
function immediate(w, scope) {
  const keep = w.random.chance(0.4) ? `${w.shared('immediate')} = ` : '';
  return js`${keep}setImmediate(() => {\n${turn(w)}${w.body('immediate', scope)}});`;
}

/** @type {Family} */
const immediates = {
  statements: [immediate, immediate, immediate, immediate, (w) => js`clearImmediate(${w.shared('immediate')});`],
  promises: [prompt((w) => js`new Promise((resolve) => setImmediate(() => {${turn(w)} resolve();}))`)],
};

/** @type {Rule} */
function reference(w) {
  const handle = w.shared(w.random.pick('timer', 'immediate'));
  return js`if (${handle}) ${handle}.${w.random.pick('unref', 'unref', 'ref')}();`;
}

/** @type {Rule} */
function refresh(w) {
  const timer = w.shared('timer');
  return js`if (${timer} && fuel-- > 0) {\n${timer}.refresh();\n${w.spin(timers.LONGEST_MS)}}`;
}

/** @type {Family} */
const handles = {
  statements: [
    ...[reference, reference, refresh],
    (w, scope) => js`setTimeout(() => {\n${turn(w)}${w.body('unreferenced timeout', scope)}}, 1).unref();${w.spin(1)}`,
    (w, scope) => js`setImmediate(() => {\n${turn(w)}${w.body('unreferenced immediate', scope)}}).unref();`,
    (w) => js`setTimeout(() => {\n${w.log('never')}}, 60000).unref();`,
  ],
};

/** @type {Rule} */
function listenToEmitter(w, scope) {
  const method = w.random.pick('on', 'on', 'once', 'prependListener', 'prependOnceListener');
  return js`${w.shared('emitter')}.${method}('ping', ${w.shared('listener')} = () => {\n${w.listener('listener', scope)}});`;
}

/** @type {Rule} */
const emit = (w) => js`${w.log('emitted', `${w.shared('emitter')}.emit('ping')`)}`;

/** @type {Rule} */
function removeListener(w) {
  const listener = w.shared('listener');
  return js`if (${listener}) ${w.shared('emitter')}.removeListener('ping', ${listener});`;
}

/** @type {Family} */
const emitters = {
  setup: [listenToEmitter, listenToEmitter],
  statements: [emit, emit, emit, listenToEmitter, removeListener],
};

/** Calls that are one job for the pool. */
const SINGLE_CALLS = ["stat('.'", "access('.'", "readdir('.'", "stat('missing'", "readFile('missing'"];

/** @type {Rule} */
function fileCall(w, scope) {
  const body = w.body('fs', scope, 'error && error.code');
  return js`fs.${w.random.pick(...SINGLE_CALLS)}, (error) => {\n${turn(w)}${body}});${w.spin(POOL_MS)}`;
}

/** @type {Family} */
const files = { statements: [fileCall] };

/** @type {Family} */
const promiseApis = {
  statements: [language.microtask],
  promises: [
    prompt((w) => whenReady(w, 'timersPromises.setTimeout(1)', 1)),
    prompt((w) => js`timersPromises.setImmediate().then(() => {${turn(w)}})`),
    prompt((w) => js`${whenReady(w, "fs.promises.access('.')", POOL_MS)}.then(() => {${turn(w)}})`),
    prompt((w) => js`EventEmitter.once(${w.shared('emitter')}, 'ping')`),
  ],
};

/** A port that listens keeps the loop alive, so this one lets go. @type {Rule} */
function listenToPort(w, scope) {
  const port = `${w.shared('channel')}.port1`;
  const event = w.random.pick('message', 'message', 'message', 'close');
  const body = w.listener(`port ${event}`, scope, ...(event === 'message' ? ['data'] : []));
  return js`${port}.on('${event}', (data) => {\n${turn(w)}${body}});\n${port}.unref();`;
}

/** @type {Rule} */
const postToPort = (w) => js`${w.shared('channel')}.port2.postMessage(${w.label('message')});`;

/** @type {Rule} */
function freshChannel(w, scope) {
  const posts = w.random.pick(1, 1, 2, 3);
  const inner = share(scope, posts + 1);
  const closer = w.random.pick('port1', 'port2', 'sender');
  const closeOnLast = closer === 'sender' ? '' : `if (data === ${posts}) ${closer}.close();`;
  return js`{
    const { port1, port2 } = new MessageChannel();
    port1.on('message', (data) => {\n${turn(w)}${closeOnLast}${w.body('channel', inner, 'data')}});
    ${w.random.pick('port1', 'port2')}.on('close', () => {\n${turn(w)}${w.body('closed', inner)}});
    ${Array.from({ length: posts }, (_, index) => js`port2.postMessage(${index + 1});\n`)}
    ${closer === 'sender' ? 'port2.close();' : ''}}`;
}

/** @type {Family} */
const ports = {
  setup: [listenToPort, listenToPort],
  statements: [
    ...[postToPort, postToPort, postToPort, postToPort, freshChannel, freshChannel, freshChannel, listenToPort],
    (w) => js`${w.shared('channel')}.${w.random.pick('port1', 'port2')}.close();`,
  ],
};

/**
 * @param {string} event
 * @param {...string} values
 * @returns {Rule}
 */
const listenFor =
  (event, ...values) =>
  (w, scope) => {
    const method = w.random.pick('on', 'on', 'on', 'once');
    // After an exception Node 10 tries a timer list again, and an interval in it may or may not have fallen due.
    const spin = w.spin(event === 'uncaughtException' ? 1 : 0);
    return js`process.${method}('${event}', (value) => {\n${spin}${w.listener(event, scope, ...values)}});`;
  };

/** @type {Family} */
const exits = {
  setup: [listenFor('beforeExit', 'value'), listenFor('exit', 'value')],
  statements: [
    ...[listenFor('beforeExit', 'value'), listenFor('exit', 'value')],
    (w) => js`process.exitCode = ${w.random.between(0, 3)};`,
    (w, scope) => (w.random.chance(0.2) ? js`process.exit(${w.random.pick('', '0', '4')});` : tick(w, scope)),
  ],
};

/** @type {Family} */
const errors = {
  throws: true,
  setup: [
    listenFor('uncaughtException', 'show(value)'),
    listenFor('unhandledRejection', 'show(value)'),
    listenFor('rejectionHandled'),
  ],
  statements: [language.reject, language.handleLate],
};

/** Each is the only thing that the loop waits for. @type {((body: Code) => Code)[]} */
const OPENINGS = [
  (body) => js`setTimeout(() => {\n${body}}, 2);`,
  (body) => js`setImmediate(() => {\n${body}});`,
  (body) => js`fs.readFile(process.argv[1], () => {\n${body}});`,
  (body) => js`process.once('beforeExit', () => {\n${body}});`,
];

/**
 * Node 10 tests its timers against the time at which it last set or ran one, and a millisecond may or may not have
 * passed just before that. Setting a timer after each spin settles it.
 */
const SPIN_AND_UPDATE_LOOP_TIME = `function spin(ms) {
  const end = Date.now() + ms;
  while (Date.now() <= end);
  clearTimeout(setTimeout(() => {}, 1000));
}`;

/** @type {Grammar} */
export const node10 = {
  prelude: (w, extension) => ({ ...prelude(w, extension), ...(w.steady && { spin: SPIN_AND_UPDATE_LOOP_TIME }) }),
  basics: [language.promises, ticks, timeouts, immediates],
  extras: [language.gates, language.coroutines, handles, emitters, files, exits, errors],
  wide: [language.asyncFunctions, libraries.callbacks],
  racy: [timeouts, immediates, files],
  moduleChance: 0,
  open(w) {
    const wrap = w.random.pick(...OPENINGS);
    const opening = w.random.chance(0.5) ? openAtOnce : (/** @type {Block} */ body) => wrap(openAtOnce(body));
    return { opening, nesting: 0 };
  },
  plainOpening: openAtOnce,
};

/** @type {Grammar} */
export const node = {
  ...node10,
  prelude,
  extras: [...node10.extras, language.newerPromises, language.asyncFunctions, promiseApis, ports],
  wide: [libraries.callbacks, language.rarePromises, libraries.aborts, libraries.contexts, streams.streams],
  moduleChance: 0.1,
};
