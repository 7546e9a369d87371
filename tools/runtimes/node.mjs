// Real Node: a process for each run.

import os from 'node:os';
import path from 'node:path';

import { runChild, toOutput } from './child.mjs';

/**
 * @param {string} binary
 * @returns {Promise<import('./index.mjs').Runtime>}
 */
export async function openNode(binary) {
  /** @param {string} file */
  async function runCase(file) {
    const { stdout, exit } = await runChild(binary, [path.basename(file)], { cwd: path.dirname(file) });
    if (exit === 'SIGKILL') throw new Error(`${file} did not end`);
    const signal = os.constants.signals[/** @type {NodeJS.Signals} */ (exit)];
    return toOutput({ stdout, exit: signal ? 128 + signal : exit });
  }

  const { stdout } = await runChild(binary, ['-p', 'process.versions.node']);
  return { version: stdout.trim(), runCase, runSteady: runCase, close: async () => {} };
}
