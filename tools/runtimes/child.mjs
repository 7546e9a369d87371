// Runs a program to its end.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import { text } from 'node:stream/consumers';

/**
 * @param {string} binary
 * @param {string[]} args
 * @param {{ cwd?: string, timeout?: number, env?: NodeJS.ProcessEnv }} [options]
 * @returns {Promise<{ stdout: string, stderr: string, exit: number | string }>} `exit` may be a signal's name.
 */
export async function runChild(binary, args, { cwd, env, timeout = 30_000 } = {}) {
  const child = spawn(binary, args, { cwd, env, timeout, killSignal: 'SIGKILL', stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, exit: code ?? signal };
}

/**
 * A run in the form of a `.out` file.
 * @param {{ stdout: string, exit: number | string }} run
 */
export function toOutput({ stdout, exit }) {
  const signal = os.constants.signals[/** @type {NodeJS.Signals} */ (exit)];
  return exit === 0 ? stdout : `${stdout}[exit ${signal ? 128 + signal : exit}]\n`;
}
