// Records the names of a real runtime's globals. renderloop tells by them a global that it lacks from a misspelt one.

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

const LIST = `(${listGlobals})()`;

/** @param {string} code */
const scriptUrl = (code) => `URL.createObjectURL(new Blob([${JSON.stringify(code)}]))`;

const PRINT = 'onmessage = ({ data }) => console.log(data)';

/** @type {[file: string, host: import('./runtimes/index.mjs').Host, code: string][]} */
const RECORDINGS = [
  ['node/real_globals/node26.txt', 'node', `console.log(${LIST})`],
  ['node/real_globals/node10.txt', 'node10', `console.log(${LIST})`],
  ['page/real_globals/window.txt', 'browser', `console.log(${LIST})`],
  ['page/real_globals/dedicated.txt', 'browser', `new Worker(${scriptUrl(`postMessage(${LIST})`)}).${PRINT}`],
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
    if (!names.includes('\nsetTimeout\n')) throw new Error(`${host} gave no list for ${file}: ${names}`);
    fs.writeFileSync(new URL(`../src/${file}`, import.meta.url), names);
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
