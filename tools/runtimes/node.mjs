// Real Node: a process for each run.

import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { runChild, toOutput } from './child.mjs';
import { changesBetween, readFolder } from './folder.mjs';

const SLOW_CLOCK = path.join(import.meta.dirname, 'slow-clock.cjs');
const DELAYS = path.join(import.meta.dirname, 'delays.c');

/**
 * @param {string} binary
 * @returns {Promise<import('./index.mjs').Runtime>}
 */
export async function openNode(binary) {
  /** @type {string | undefined} */
  let delayLibrary;

  /**
   * @param {string} file
   * @param {string[]} [flags]
   * @param {NodeJS.ProcessEnv} [env]
   */
  async function run(file, flags = [], env = process.env) {
    const result = await runChild(binary, [...flags, path.basename(file)], { cwd: path.dirname(file), env });
    if (result.exit === 'SIGKILL') throw new Error(`${file} did not end`);
    return result;
  }

  const { stdout } = await runChild(binary, ['-p', 'process.versions.node']);
  return {
    version: stdout.trim(),
    runCase: (file) => run(file).then(toOutput),
    runSteady: (file) => run(file).then(toOutput),
    runControl: (file) => run(file, ['--require', SLOW_CLOCK]).then(toOutput),
    async runDelayed(file, { seed, longestMs }) {
      delayLibrary ??= compileDelays();
      // No variable is inherited, so that NODE_OPTIONS or UV_THREADPOOL_SIZE cannot change what is cached.
      const env = { LD_PRELOAD: delayLibrary, DELAY_SEED: `${seed}`, DELAY_LONGEST_US: `${1000 * longestMs}` };
      const before = readFolder(path.dirname(file));
      const { stdout, exit } = await run(file, [], env);
      return { stdout, exit, state: changesBetween(before, readFolder(path.dirname(file))) };
    },
    async close() {
      if (delayLibrary) fs.rmSync(path.dirname(delayLibrary), { recursive: true });
    },
  };
}

function compileDelays() {
  const library = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'renderloop-delays-')), 'delays.so');
  execFileSync('cc', ['-shared', '-fPIC', '-o', library, DELAYS, '-ldl']);
  return library;
}
