// Runs generated programs on renderloop and on the real runtime.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { runChild, toOutput } from '../runtimes/child.mjs';
import { Answers } from './answers.mjs';
import { delaysFor } from './delays.mjs';
import { describe } from './outcome.mjs';
import { sourceOf } from './program.mjs';

/** @import { Host, Outcome, Runtime } from '../runtimes/index.mjs' */
/** @import { Program } from './program.mjs' */
/** @typedef {{ host: Host, binary: string, clock: string, budget: string, cache: string }} BenchOptions */

const OUR_TIMEOUT_MS = 10_000;
/** A search keeps to its own budget. This only ends one that hangs. */
const SEARCH_TIMEOUT_MS = 600_000;

export class Bench {
  #folder = fs.mkdtempSync(path.join(os.tmpdir(), 'renderloop-differential-'));
  #runtime;
  #options;
  #answers;

  /**
   * @param {Runtime} runtime
   * @param {BenchOptions} options
   */
  constructor(runtime, options) {
    this.#runtime = runtime;
    this.#options = options;
    this.#answers = new Answers(path.join(options.cache, `${options.host}-${runtime.version}.jsonl`));
  }

  get host() {
    return this.#options.host;
  }

  /**
   * What the real runtime prints in `runs` runs. It stops early once it has printed `wanted`.
   * @param {Program} program
   * @param {'runSteady' | 'runAcrossSites' | 'runCase' | 'runControl'} method
   * @param {number} runs
   * @param {string} [wanted]
   */
  real(program, method, runs, wanted) {
    const run = () => this.#withFile(program, this.#runtime[method] ?? this.#runtime.runCase);
    return this.#answers.collect(`${method} ${nameOf(program)}`, run, runs, wanted);
  }

  /**
   * The real runtime's outcomes in `runs` runs under one set of delays.
   * @param {Program} program
   * @param {number} delays Which set.
   * @param {number} runs
   */
  delayed(program, delays, runs) {
    const name = nameOf(program);
    const run = () => this.#withFile(program, (file) => this.#runtime.runDelayed(file, delaysFor(name, delays)));
    return this.#answers.collect(`runDelayed ${delays} ${name}`, () => run().then(describe), runs);
  }

  /**
   * What `renderloop run` prints.
   * @param {Program} program
   */
  async ours(program) {
    const { stdout, exit } = await this.#renderloop(program, ['run', '--clock', this.#options.clock], OUR_TIMEOUT_MS);
    return toOutput({ stdout, exit: this.#comparable(exit) });
  }

  /**
   * The outcomes that `renderloop explore` lists, and whether `--check` passes.
   * @param {Program} program
   * @param {string[]} bounds
   */
  async explore(program, bounds) {
    const args = ['explore', '--json', '--check', '--jobs', '1', '--budget', this.#options.budget, ...bounds];
    const { stdout, stderr, exit } = await this.#renderloop(program, args, SEARCH_TIMEOUT_MS);
    if (!stdout) throw new Error(`renderloop explore gave no report (exit ${exit}): ${stderr}`);
    /** @type {{ complete: boolean, incomplete_because: string[], outcomes: Outcome[] }} */
    const { complete, incomplete_because: reasons, outcomes } = JSON.parse(stdout);
    const outputs = outcomes.map((outcome) =>
      describe({ ...outcome, exit: this.#comparable(outcome.exit) }, program.files),
    );
    return { complete, passed: exit === 0, reasons, outputs };
  }

  async close() {
    await this.#runtime.close();
    fs.rmSync(this.#folder, { recursive: true });
  }

  /** @param {number | string} exit */
  #comparable(exit) {
    // renderloop exits 1 after a page's uncaught error. A real page has no exit code to compare that with.
    return this.#options.host === 'browser' && exit === 1 ? 0 : exit;
  }

  /**
   * @param {Program} program
   * @param {string[]} args
   * @param {number} timeout
   */
  #renderloop(program, args, timeout) {
    const { binary, host } = this.#options;
    const sites = (program.sites ?? []).flatMap((origin) => ['--site', `${origin}=.`]);
    return this.#withFile(program, (file) =>
      runChild(binary, [...args, ...sites, '--host', host, file], { cwd: path.dirname(file), timeout }),
    );
  }

  /**
   * @template T
   * @param {Program} program
   * @param {(file: string) => Promise<T>} use
   */
  async #withFile(program, use) {
    const folder = fs.mkdtempSync(path.join(this.#folder, 'run-'));
    try {
      return await use(writeProgram(folder, program, sourceOf(program)));
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  }
}

/**
 * Writes a program and its files into a folder.
 * @param {string} folder
 * @param {Program} program
 * @param {string} source
 * @returns {string} The program's path.
 */
export function writeProgram(folder, { extension, files }, source) {
  const main = `program.${extension}`;
  for (const [name, text] of Object.entries({ ...files, [main]: source }))
    fs.writeFileSync(path.join(folder, name), text);
  return path.join(folder, main);
}

/** @param {Program} program */
function nameOf(program) {
  const text = sourceOf(program) + (program.files ? JSON.stringify(program.files) : '');
  return `${program.extension} ${createHash('sha256').update(text).digest('base64url')}`;
}
