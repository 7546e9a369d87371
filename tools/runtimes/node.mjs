// Real Node: a process for each run.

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
    return toOutput({ stdout, exit });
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
