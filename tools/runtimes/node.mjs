// Real Node: a process for each run.

import os from 'node:os';
import path from 'node:path';

import { runChild, toOutput } from './child.mjs';

const SLOW_CLOCK = path.join(import.meta.dirname, 'slow-clock.cjs');

/**
 * @param {string} binary
 * @returns {Promise<import('./index.mjs').Runtime>}
 */
export async function openNode(binary) {
  /**
   * @param {string} file
   * @param {string[]} flags
   */
  async function run(file, ...flags) {
    const { stdout, exit } = await runChild(binary, [...flags, path.basename(file)], { cwd: path.dirname(file) });
    if (exit === 'SIGKILL') throw new Error(`${file} did not end`);
    const signal = os.constants.signals[/** @type {NodeJS.Signals} */ (exit)];
    return toOutput({ stdout, exit: signal ? 128 + signal : exit });
  }

  const { stdout } = await runChild(binary, ['-p', 'process.versions.node']);
  return {
    version: stdout.trim(),
    runCase: (file) => run(file),
    runSteady: (file) => run(file),
    runControl: (file) => run(file, '--require', SLOW_CLOCK),
    close: async () => {},
  };
}
