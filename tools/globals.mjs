// Records the names of a real runtime's globals, and of the members of Chromium's main objects. renderloop tells by them
// one that it lacks from a misspelt one.

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { openRuntime } from './runtimes/index.mjs';

/** Runs in the runtime. */
function listGlobals() {
  const names = [];
  for (let holder = Function('return this')(); holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
    names.push(...Object.getOwnPropertyNames(holder));
  }
  return [...new Set(names)].sort().join('\n');
}

/** Runs in Chromium. Each line has an object's path and its members. The most general prototypes come first. */
function listMembers() {
  const global = Function('return this')();
  const present = (/** @type {string} */ names) => names.split(/\s+/).filter((name) => name in global);
  const objects = present(`navigator document performance crypto history location console scheduler
    Array ArrayBuffer Atomics Error Iterator JSON Math Object Promise Reflect RegExp Uint8Array
    AbortSignal Document Response ReadableStream URL`);
  const elements = Object.getOwnPropertyNames(global).filter((name) => /^HTML.+Element$/.test(name));
  const interfaces = present(`EventTarget Node Element HTMLElement Document DocumentFragment Event MouseEvent
    KeyboardEvent Range Selection DOMTokenList AbortSignal Blob FormData Headers Request Response ReadableStream
    XMLHttpRequest Array ArrayBuffer Iterator Map Promise Set String Uint8Array WeakMap ${elements.sort().join(' ')}`);

  /** @type {(object: any) => string[]} */
  function membersOf(object) {
    if (object === Object.prototype || object === Function.prototype) return [];
    return [...Object.getOwnPropertyNames(object), ...membersOf(Object.getPrototypeOf(object))];
  }
  // A prototype's member is suspected on any object, so plain words that a script's own data may have are left out.
  const telling = (/** @type {object} */ prototype) =>
    Object.entries(Object.getOwnPropertyDescriptors(prototype))
      .filter(([name, { value }]) => typeof value === 'function' || /[A-Z]|^(?:files|sheet)$/.test(name))
      .map(([name]) => name);
  /** @type {(path: string, names: string[]) => string[]} */
  function line(path, names) {
    const kept = [...new Set(names)].filter((name) => /^(?!on|constructor$|prototype$)[a-z]\w*$/.test(name));
    return kept.length > 0 ? [`${path} ${kept.sort().join(' ')}`] : [];
  }
  return [
    ...objects.flatMap((name) => line(name, membersOf(global[name]))),
    ...interfaces.flatMap((name) => line(`${name}.prototype`, telling(global[name].prototype))),
  ].join('\n');
}

const LIST = `(${listGlobals})()`;
const MEMBERS = `(${listMembers})()`;

/** @param {string} code */
const scriptUrl = (code) => `URL.createObjectURL(new Blob([${JSON.stringify(code)}]))`;

const PRINT = 'onmessage = ({ data }) => console.log(data)';

/** @type {[file: string, host: import('./runtimes/index.mjs').Host, code: string][]} */
const RECORDINGS = [
  ['node/real_globals/node26.txt', 'node', `console.log(${LIST})`],
  ['node/real_globals/node10.txt', 'node10', `console.log(${LIST})`],
  ['page/real_globals/window.txt', 'browser', `console.log(${LIST})`],
  ['page/real_globals/dedicated.txt', 'browser', `new Worker(${scriptUrl(`postMessage(${LIST})`)}).${PRINT}`],
  ['page/real_globals/window_members.txt', 'browser', `console.log(${MEMBERS})`],
  ['page/real_globals/worker_members.txt', 'browser', `new Worker(${scriptUrl(`postMessage(${MEMBERS})`)}).${PRINT}`],
  [
    'page/real_globals/shared.txt',
    'browser',
    `new SharedWorker(${scriptUrl(`onconnect = ({ ports }) => ports[0].postMessage(${LIST})`)}).port.${PRINT}`,
  ],
];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'globals-'));
try {
  for (const [file, host, code] of RECORDINGS) {
    const [program, runtime] = [path.join(folder, 'list.js'), await openRuntime(host)];
    fs.writeFileSync(program, code);
    const names = await runtime.runCase(program).finally(() => runtime.close());
    if (!/\s(?:setTimeout|addEventListener)\s/.test(names))
      throw new Error(`${host} gave no list for ${file}: ${names}`);
    fs.writeFileSync(new URL(`../src/${file}`, import.meta.url), names);
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
