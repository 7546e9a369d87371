'use strict';
// The console's methods beyond plain logging. `../console.rs` calls them for the global console.

const native = require('native:console');
const { now } = require('native:host');
const { format } = require('./format.js');

/**
 * @typedef {object} Terminal
 * @property {Record<string, (...values: any[]) => void>} console whose `log`, `warn` and `error` a script may replace
 * @property {(descriptor: 1 | 2, text: string) => void} print
 * @property {(spaces: number) => void} setIndent
 */

/** @param {number} milliseconds */
function duration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(3)}s`;
  const minutes = Math.floor(milliseconds / 60_000);
  const seconds = ((milliseconds % 60_000) / 1000).toFixed(3).padStart(6, '0');
  if (minutes < 60) return `${minutes}:${seconds} (m:ss.mmm)`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:${seconds} (h:mm:ss.mmm)`;
}

/** For the methods that talk to a debugger or a screen, and so do nothing without one in the real runtimes either. */
function needsDevTools() {}

/** @type {(terminal: Terminal, groupIndentation?: number) => Record<string, (...values: any[]) => void>} */
function consoleMethods({ console, print, setIndent }, groupIndentation = 2) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, number>} */
  const timers = new Map();
  let indent = 0;

  /** @param {string} message */
  const complain = (message) => require('host:console').complain(message, (line) => print(2, line));

  /** @type {(method: string, label: string, values: unknown[]) => void} */
  function logTime(method, label, values) {
    const start = timers.get(label);
    if (start === undefined) complain(`No such label '${label}' for console.${method}()`);
    else console.log('%s: %s', label, duration(now() - start), ...values);
  }

  /** @param {unknown[]} values */
  function group(...values) {
    if (values.length > 0) console.log(...values);
    setIndent((indent += groupIndentation));
  }

  return {
    assert(condition, ...values) {
      if (condition) return;
      if (typeof values[0] === 'string') console.warn(`Assertion failed: ${values[0]}`, ...values.slice(1));
      else console.warn('Assertion failed', ...values);
    },
    count(label = 'default') {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      console.log(`${label}: ${count}`);
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) complain(`Count for '${label}' does not exist`);
    },
    dir: (value, options) => print(1, require('./inspect.js').inspect(value, { customInspect: false, ...options })),
    group,
    groupCollapsed: group,
    groupEnd: () => setIndent((indent = Math.max(0, indent - groupIndentation))),
    table(data, columns) {
      console.log(typeof data === 'object' && data !== null ? require('./table.js').table(data, columns) : data);
    },
    time(label = 'default') {
      if (timers.has(`${label}`)) complain(`Label '${label}' already exists for console.time()`);
      else timers.set(`${label}`, now());
    },
    timeEnd(label = 'default') {
      logTime('timeEnd', `${label}`, []);
      timers.delete(`${label}`);
    },
    timeLog: (label = 'default', ...values) => logTime('timeLog', `${label}`, values),
    trace(...values) {
      const frames = String(new Error().stack)
        .split('\n')
        .filter((line) => line.startsWith('    at '));
      console.error([values.length > 0 ? `Trace: ${format(...values)}` : 'Trace', ...frames].join('\n'));
    },
    clear: needsDevTools,
    profile: needsDevTools,
    profileEnd: needsDevTools,
    timeStamp: needsDevTools,
  };
}

module.exports = { ...consoleMethods(native), consoleMethods };
