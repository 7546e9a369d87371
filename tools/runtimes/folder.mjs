// What a run has done to the files in its folder.

import fs from 'node:fs';
import path from 'node:path';

/** @param {string} folder */
export function readFolder(folder) {
  return new Map(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]));
}

/**
 * The changes, under the names that `explore --json` gives them.
 * @param {Map<string, Buffer>} before
 * @param {Map<string, Buffer>} after
 * @returns {import('./index.mjs').Outcome['state']}
 */
export function changesBetween(before, after) {
  const written = [...after].filter(([name, bytes]) => !before.get(name)?.equals(bytes));
  const removed = [...before.keys()].filter((name) => !after.has(name));
  return Object.fromEntries([
    ...written.map(([name, bytes]) => [`file ${name}`, bytes]),
    ...removed.map((name) => [`removal of ${name}`, '']),
  ]);
}
