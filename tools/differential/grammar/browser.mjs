// Rules for Chromium's task sources and events.

import { js, openAtOnce } from '../program.mjs';
import { declareShared, share } from '../writer.mjs';
import * as dom from './dom.mjs';
import * as language from './language.mjs';
import * as timers from './timers.mjs';

/** @import { Grammar } from '../generate.mjs' */
/** @import { Code, Opening } from '../program.mjs' */
/** @import { Family, Rule, Scope, Writer } from '../writer.mjs' */

const { chain, handler, prompt } = language;

const PRELUDE = {
  ...language.PRELUDE,
  ...timers.PRELUDE,
  ...dom.PRELUDE,
  // The clock is coarsened and jittered, hence the margin.
  spin: `function spin(ms) {
    const end = performance.now() + ms + 0.5;
    while (performance.now() < end);
  }`,
  sleep: `function sleep(ms, wait) {
    const slept = new Promise((resolve) => setTimeout(resolve, ms, 'slept'));
    if (wait) spin(wait);
    return slept;
  }`,
  ...declareShared('channel', 'new MessageChannel()'),
  ...declareShared('target', 'new EventTarget()'),
  ...declareShared('listener'),
  ...declareShared('aborter', 'new AbortController()'),
  ...declareShared('controller', 'new TaskController()'),
};

/**
 * The most that a zero delay may be raised to. It errs on the early side, so that the threshold itself is tested.
 * @param {number} nesting
 */
const clamp = (nesting) => (nesting >= 4 ? 4 : 0);

/** @type {Rule} */
function zeroTimeout(w, scope) {
  const timeout = timers.timeout(w, scope, w.random.pick(0, 0, 0, 0, -1, 0.5));
  return js`${timeout}${w.spin(clamp(scope.nesting))}`;
}

/** Chromium sorts the deadlines of everything but short timeouts as if they were this much later. */
const LEEWAY_MS = 8;

/**
 * @param {...timers.DelayedRule} others Delayed tasks to mix with the timeouts.
 * @returns {Rule}
 */
const overdue =
  (...others) =>
  (w, scope) => {
    const group = timers.overdue(w, scope, clamp(scope.nesting) || 1, timers.timeout, ...others);
    return js`${group}${w.spin(others.length > 0 ? LEEWAY_MS : 0)}`;
  };

/** @type {Rule} */
function interval(w, scope) {
  const delay = w.random.pick(0, 0, 1, 2);
  return timers.interval(w, scope, delay, (nesting) => Math.max(delay, clamp(nesting)));
}

/** @type {Family} */
const timeouts = {
  statements: [zeroTimeout, zeroTimeout, zeroTimeout, overdue(), interval, timers.clear],
  promises: [
    (w, { nesting }) => {
      const delay = w.random.pick(0, 0, 1);
      return { code: js`sleep(${delay}, ${w.steady ? Math.max(delay, clamp(nesting)) : 0})`, nesting: nesting + 1 };
    },
  ],
};

/** @param {Writer} w */
const sharedPort = (w) => `${w.shared('channel')}.${w.random.pick('port1', 'port1', 'port1', 'port2')}`;

/** @param {Writer} w */
const sharedPeer = (w) => `${w.shared('channel')}.${w.random.pick('port2', 'port2', 'port2', 'port1')}`;

/** @type {Rule} */
function listenToPort(w, scope) {
  const port = sharedPort(w);
  const listener = js`({ data }) => {\n${w.listener('port', scope, 'data')}}`;
  if (w.random.chance(0.7)) return js`${port}.onmessage = ${listener};`;
  return js`${port}.addEventListener('message', ${listener});${w.random.chance(0.7) ? `${port}.start();` : ''}`;
}

/** @type {Rule} */
const postToPort = (w) => js`${sharedPeer(w)}.postMessage(${w.label('message')});`;

/** @type {Rule} */
function freshChannel(w, scope) {
  const posts = w.random.pick(1, 1, 2, 3);
  const port = w.random.chance(0.15) ? 'structuredClone(port1, { transfer: [port1] })' : 'port1';
  const listen = js`${port}.onmessage = ({ data }) => {\n${w.body('channel', share(scope, posts), 'data')}};\n`;
  const steps = Array.from({ length: posts }, (_, index) => js`port2.postMessage(${index});\n`);
  steps.splice(w.random.pick(0, 0, 1, posts), 0, listen);
  return js`{\nconst { port1, port2 } = new MessageChannel();\n${steps}${w.random.chance(0.15) ? 'port2.close();' : ''}}`;
}

/** @type {Family} */
const ports = {
  setup: [listenToPort, listenToPort],
  statements: [
    ...[postToPort, postToPort, postToPort, postToPort, freshChannel, freshChannel, listenToPort],
    (w) => js`${sharedPort(w)}.${w.random.pick('start', 'start', 'close')}();`,
  ],
};

/** @type {Rule} */
const listenToWindow = (w, scope) =>
  js`addEventListener('message', ({ data }) => {\n${w.listener('window', scope, 'show(data)')}}${w.random.pick('', '', ', { once: true }')});`;

/** @type {Rule} */
const postToWindow = (w) => js`postMessage(${w.label('message')}, '*');`;

/** @type {Rule} */
function clone(w, scope) {
  const value = js`{ get field() {\n${w.body('getter', scope)}return ${w.random.pick('[1, 2]', 'new Date(0)', '() => {}')};} }`;
  const use = w.random.pick(js`postMessage(${value}, '*');`, js`console.log(show(structuredClone(${value})));`);
  return js`try {\n${use}\n} catch (error) {\n${w.log('not cloned', 'show(error)')}}`;
}

/** @type {Family} */
const messages = {
  setup: [listenToWindow, listenToWindow],
  statements: [postToWindow, postToWindow, postToWindow, postToWindow, clone, listenToWindow],
};

/** @type {Rule} */
function listenToTarget(w, scope) {
  const { random } = w;
  const options = random.pick('{}', '{}', 'true', '{ once: true }', '{ passive: true }', `{ signal: ${signal(w)} }`);
  const action = random.pick(
    '',
    '',
    '',
    'event.preventDefault();',
    'event.stopPropagation();',
    'event.stopImmediatePropagation();',
  );
  const listener = js`(event) => {\n${action}${w.listener('listener', scope, 'event.defaultPrevented')}}`;
  return js`${w.shared('target')}.addEventListener('ping', ${w.shared('listener')} = ${listener}, ${options});`;
}

/** @type {Rule} */
const dispatch = (w) =>
  js`${w.log('dispatched', `${w.shared('target')}.dispatchEvent(new Event('ping', { cancelable: true }))`)}`;

/** @type {Family} */
const events = {
  setup: [listenToTarget, listenToTarget, listenToTarget],
  statements: [
    ...[dispatch, dispatch, listenToTarget],
    (w) =>
      js`${w.shared('target')}.removeEventListener('ping', ${w.shared('listener')}, ${w.random.pick('false', 'true')});`,
  ],
};

/** @param {Writer} w */
function signal(w) {
  const [aborter, controller] = [`${w.shared('aborter')}.signal`, `${w.shared('controller')}.signal`];
  return w.random.pick(aborter, aborter, controller, `AbortSignal.any([${aborter}, ${controller}])`);
}

/** @type {Rule} */
const listenToSignal = (w, scope) =>
  js`${signal(w)}.addEventListener('abort', ({ target }) => {\n${w.listener('abort', scope, 'show(target.reason)')}});`;

/** @type {timers.DelayedRule} */
const signalTimeout = (w, scope, delay) =>
  js`AbortSignal.timeout(${delay}).onabort = ({ target }) => {\n${w.body('timed out', scope, 'show(target.reason)')}};\n`;

/** @type {Rule} */
const abort = (w) =>
  js`${w.shared(w.random.pick('aborter', 'aborter', 'controller'))}.abort(${w.random.pick('', w.label('aborted'))});`;

/** @type {Family} */
const aborts = {
  setup: [listenToSignal, listenToSignal],
  statements: [abort, abort, listenToSignal, overdue(signalTimeout), (w, scope) => signalTimeout(w, scope, 0)],
};

/** @param {Writer} w */
const priority = (w) => w.random.pick("'user-blocking'", "'user-visible'", "'background'");

/**
 * @param {Writer} w
 * @param {Scope} scope
 * @param {string[]} options
 */
function postTask(w, scope, ...options) {
  if (w.random.chance(0.5)) options.push(`priority: ${priority(w)}`);
  if (w.random.chance(0.4)) options.push(`signal: ${w.random.pick(signal(w), `${w.shared('controller')}.signal`)}`);
  if (w.random.chance(0.6)) return js`scheduler.postTask(() => {\n${w.body('task', scope)}}, { ${options.join()} })`;
  const block = w.block({ ...scope, size: scope.size + 1 }, () =>
    js`await scheduler.yield();\n${w.log('continued')}`.pin(),
  );
  return js`scheduler.postTask(async () => {\n${w.log('task')}\n${block}}, { ${options.join()} })`;
}

/** A task's promise settles in whatever code aborts it. @param {Writer} w @param {Scope} scope */
const taskPromise = (w, scope) => ({ code: postTask(w, scope), nesting: Infinity });

/** @type {Rule} */
const task = (w, scope) => chain(w, share(scope, 4), taskPromise(w, scope), w.random.pick(0, 0, 1));

/** @type {Family} */
const tasks = {
  setup: [
    (w, scope) =>
      js`${w.shared('controller')}.signal.onprioritychange = (event) => {
        ${w.listener('priority', scope, 'event.previousPriority', 'event.target.priority')}};`,
  ],
  statements: [
    ...[task, task, task, task],
    overdue((w, scope, delay) => js`${postTask(w, scope, `delay: ${delay}`)}${handler(w)};\n`),
    (w, scope) => chain(w, scope, { code: js`scheduler.yield()`, nesting: Infinity }, 1),
    (w) =>
      js`try {\n${w.shared('controller')}.setPriority(${priority(w)});\n} catch (error) {\n${w.log('refused', 'show(error)')}}`,
  ],
  promises: [taskPromise, () => ({ code: js`scheduler.yield()`, nesting: Infinity })],
};

/**
 * @param {string} type
 * @param {string} field
 * @returns {Rule}
 */
const listenFor = (type, field) => (w, scope) =>
  js`addEventListener('${type}', (event) => {
    ${w.random.pick('', 'event.preventDefault();')}${w.listener(type, scope, `show(event.${field})`)}});`;

/** @type {Family} */
const errors = {
  throws: true,
  setup: [
    listenFor('error', 'error'),
    listenFor('unhandledrejection', 'reason'),
    listenFor('rejectionhandled', 'reason'),
  ],
  statements: [(w) => js`reportError(new Error(${w.label('reported')}));`, language.reject, language.handleLate],
};

/** Frames come when they will, so only racy programs ask for them. @type {Family} */
const frames = {
  statements: [(w, scope) => js`requestAnimationFrame(() => {\n${w.body('frame', scope)}});`],
  promises: [prompt(() => js`new Promise((resolve) => requestAnimationFrame(() => resolve()))`)],
};

/**
 * Waits until the page has loaded. Chromium lets a queued task in after every three overdue timers, and during the
 * load an unknown number of its own tasks take those turns.
 * @param {Code} code
 */
const settled = (code) => js`setTimeout(() => {\n${code}}, 50);`;

/** @type {Opening} */
const plainOpening = (body) => settled(openAtOnce(body));

/** @type {Grammar} */
export const browser = {
  prelude: () => PRELUDE,
  basics: [language.promises, timeouts],
  extras: [
    ...[language.newerPromises, language.gates, language.asyncFunctions, language.coroutines],
    ...[ports, messages, events, aborts, tasks, errors],
  ],
  wide: [language.rarePromises, dom.observers, dom.elements],
  racy: [timeouts, frames],
  moduleChance: 0,
  open(w) {
    const depth = w.random.between(1, 7);
    const [options, delay] = [`{ priority: ${priority(w)} }`, w.random.pick(0, 3)];
    /** @type {Opening[]} */
    const [inTimers, inTask] = [
      (body) =>
        settled(js`(function nest(left) {
          if (left > 0) return void setTimeout(nest, ${delay}, left - 1);
          ${openAtOnce(body)}})(${depth});`),
      (body) => settled(js`scheduler.postTask(() => {\n${openAtOnce(body)}}, ${options});`),
    ];
    const [plain, task] = [
      { opening: plainOpening, nesting: 1 },
      { opening: inTask, nesting: 0 },
    ];
    return w.random.pick(plain, plain, task, { opening: inTimers, nesting: depth + 1 });
  },
  plainOpening,
};
