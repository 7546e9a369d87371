// The real runtimes, behind one interface.

import fs from 'node:fs';
import path from 'node:path';

import { UsageError } from '../command.mjs';
import { openNode } from './node.mjs';

/** @typedef {keyof typeof HOSTS} Host */

/**
 * All that a run leaves behind. The parts of `state` are named as in `explore --json`.
 * @typedef {{ stdout: string, exit: number | string, state: Record<string, string | Buffer> }} Outcome
 */

/**
 * @typedef {object} Delays
 * @property {(limitMs?: number) => number} next The next delay in milliseconds, which is often 0.
 * @property {number} longestMs
 * @property {number} seed For delays that another process draws.
 */

/**
 * An output is the text of a `.out` file: stdout, then `[exit N]` if Node's exit code was not 0.
 * @typedef {object} Runtime
 * @property {string} version
 * @property {(file: string) => Promise<string>} runCase Runs a file as a conformance case, and gives its output.
 * @property {(file: string) => Promise<string>} [runAcrossSites] The same, with its folder served as several sites.
 * @property {(file: string) => Promise<string>} runSteady The same, but cheaper, for a steady generated program.
 * @property {(file: string) => Promise<string>} [runControl] The same, as on a slower machine.
 * @property {(file: string, delays: Delays) => Promise<Outcome>} runDelayed Runs a file that has its folder to itself.
 * @property {() => Promise<void>} close
 */

const HOSTS = {
  browser: { command: 'chromium', variable: 'RENDERLOOP_CHROMIUM' },
  node: { command: 'node', variable: 'RENDERLOOP_NODE' },
  node10: { command: 'node10', variable: 'RENDERLOOP_NODE10' },
};

export const RUNTIME_HELP = `The real runtimes are looked up on PATH as chromium, node (26) and node10, unless
RENDERLOOP_CHROMIUM, RENDERLOOP_NODE or RENDERLOOP_NODE10 names them.`;

/** @param {string} name */
export function parseHost(name) {
  if (!Object.hasOwn(HOSTS, name)) throw new UsageError(`--host takes browser, node or node10, not '${name}'`);
  return /** @type {Host} */ (name);
}

/**
 * @param {Host} host
 * @returns {Promise<Runtime>}
 */
export async function openRuntime(host) {
  const binary = locate(HOSTS[host]);
  if (host === 'browser') return (await import('./chromium.mjs')).openChromium(binary);
  const node = await openNode(binary);
  const major = host === 'node' ? 26 : 10;
  if (!node.version.startsWith(`${major}.`)) {
    throw new UsageError(`${binary} is Node ${node.version}; set ${HOSTS[host].variable} to a Node ${major}`);
  }
  return node;
}

/** @param {{ command: string, variable: string }} names */
function locate({ command, variable }) {
  const named = process.env[variable];
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found = (named ? [named] : folders.map((folder) => path.join(folder, command))).find(fs.existsSync);
  if (!found) throw new UsageError(`cannot find ${named ?? command}; set ${variable} to its path`);
  return path.resolve(found);
}
